//! Finds a stored field that the new manifest does not remove, and that the server refuses beside what is new.

use std::cmp::Reverse;

use manifix_check::FindingId;
use manifix_diagnostic::Span;
use manifix_yaml::Document;
use serde_json::Value as Json;

use crate::cases::{Case, accepted, leftover, unmergeable};
use crate::difference::differences;
use crate::kinds::service::SERVICE;
use crate::kinds::{DEPLOYMENT, STATEFUL_SET};
use crate::path::Path;
use crate::server::Server;

/// Bounds the stored fields that are taken out in turn to see whether they cause an error, each at the cost of
/// validating the object. If none of them does, nothing is reported.
const MAX_SUSPECTS: usize = 24;

/// A field that stays from the stored object, and makes the updated one invalid.
pub(crate) struct Leftover {
    pub(crate) path: Path,
    /// What is said of the updated object.
    pub(crate) complaint: String,
}

/// An error in an object that has no text of the user's.
struct Complaint {
    id: FindingId,
    message: String,
}

pub(crate) fn find(server: Server, stored: &Json, updated: &Json, manifest: &Json) -> Option<Leftover> {
    // The spec of these has been compared as a whole, and has fields that only the server may set.
    if matches!(server.kind.name.as_str(), "Pod" | "Job") {
        return None;
    }
    let fresh = without_bookkeeping(&server.created(manifest.clone()));
    let updated = without_bookkeeping(updated);
    let mut suspects = differences(&fresh, &updated, &Path::default());
    if suspects.is_empty() {
        return None;
    }
    let mut complaints = validate(server, &updated);
    if complaints.is_empty() {
        return None;
    }
    let stored = without_bookkeeping(stored);
    for known in [&fresh, &stored]
        .into_iter()
        .flat_map(|object| validate(server, object))
    {
        complaints.retain(|complaint| complaint.id != known.id);
    }
    let complaint = complaints.into_iter().next()?;

    // The cause is most likely beside something that has changed.
    let changes = differences(&stored, &updated, &Path::default());
    suspects.sort_by_cached_key(|suspect| {
        let nearness = changes.iter().map(|change| change.path.common_length(&suspect.path));
        Reverse(nearness.max())
    });
    let cause = suspects.into_iter().take(MAX_SUSPECTS).find(|suspect| {
        let remaining = validate(server, &suspect.undone(&updated));
        remaining.iter().all(|other| other.id != complaint.id)
    })?;
    Some(Leftover {
        path: cause.path,
        complaint: complaint.message,
    })
}

/// Without the status, and with only the name of the metadata. The rules on the rest of that hold only at creation.
fn without_bookkeeping(object: &Json) -> Json {
    let mut fields = object.as_object().cloned().unwrap_or_default();
    fields.remove("status");
    fields.insert(
        "metadata".into(),
        serde_json::json!({"name": object["metadata"]["name"]}),
    );
    fields.into()
}

fn validate(server: Server, object: &Json) -> Vec<Complaint> {
    let text = object.to_string();
    let parsed = Document::parse(&text, Span::new(0, text.len()));
    let findings = server.checker.check(&parsed);
    let errors = findings.iter().filter(|finding| finding.is_error());
    let complaints = errors.map(|error| Complaint {
        id: error.id(),
        message: error.to_diagnostic().message,
    });
    complaints.collect()
}

pub(crate) static CASES: &[Case] = &[
    unmergeable(
        DEPLOYMENT,
        "spec: {template: {spec: {imagePullSecrets: [{name: ''}]}}}",
        "spec: {template: {spec: {imagePullSecrets: [{name: a}]}}}",
    ),
    accepted(
        DEPLOYMENT,
        "spec: {template: {spec: {imagePullSecrets: [{name: ''}]}}}",
        "",
    ),
    leftover(STATEFUL_SET, "", "spec: {updateStrategy: {type: OnDelete}}"),
    accepted(
        STATEFUL_SET,
        "",
        "spec: {updateStrategy: {type: OnDelete, rollingUpdate: null}}",
    ),
    accepted(DEPLOYMENT, "", "spec: {strategy: {type: Recreate}}"),
    accepted(
        DEPLOYMENT,
        "spec: {template: {spec: {containers: [{name: c, image: i, env: [{name: A, value: b}]}]}}}",
        "spec: {template: {spec: {containers: [{name: c, image: i, \
         env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}]}}}",
    ),
    leftover(
        DEPLOYMENT,
        "spec: {template: {spec: {containers: [{name: c, image: i, env: [{name: A, value: b}]}]}}}",
        "spec: {template: {spec: {containers: [{name: c, image: i, \
         env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}]}}}",
    )
    .created_without_apply(),
    leftover(
        SERVICE,
        "spec: {ports: [{name: a, port: 80}]}",
        "spec: {ports: [{name: a, port: 81}]}",
    )
    .created_without_apply(),
    accepted(
        SERVICE,
        "spec: {sessionAffinity: ClientIP}",
        "spec: {sessionAffinity: None}",
    ),
];
