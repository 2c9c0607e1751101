//! Updates of custom resources: the rules that compare with `oldSelf`, and the errors that ratcheting lets pass.

use std::collections::HashSet;

use manifix_check::Checker;
use manifix_custom::{FieldError, InstalledCrds, PathSegment, UpdateValidator};
use manifix_diagnostic::{Diagnostic, Severity};
use manifix_schema::Kind;
use serde_json::Value as Json;

use crate::cases::{Case, Fixture, accepted, broken_rule};
use crate::difference::{Difference, differences};
use crate::earlier::Earlier;
use crate::path::Path;
use crate::report::{self, UpdateDiagnostic};
use crate::{Update, Verdict, merge};

/// Bounds the changes of one resource that are undone in turn to see which breaks a rule, each at the cost of validating
/// the resource. Past it, an error is placed on the first change in the value that its rule is about.
const MAX_TRIALS: usize = 16;

pub(crate) fn check(
    checker: &Checker,
    crds: &InstalledCrds,
    kind: &Kind,
    update: Update,
    earlier: &Earlier,
) -> Verdict {
    let validator = UpdateValidator::of(crds, kind, checker.schema().version);
    // Only a webhook knows what an object of one version is in another.
    let is_same_version = earlier.object["apiVersion"] == kind.api_version;
    let Some(validator) = validator.filter(|_| is_same_version) else {
        return Verdict::default();
    };
    let manifest = update.new.to_json();
    let stored = validator.read(earlier.object.clone());
    let updated = validator.read(merge::plain(&earlier.last_applied, &manifest, &stored));
    // kubectl sends nothing if nothing has changed.
    let on_update = if updated == stored && earlier.last_applied == manifest {
        Vec::new()
    } else {
        validator.on_update(updated.clone(), &stored)
    };
    let on_creation = validator.on_creation(manifest);

    let mut verdict = Verdict::default();
    let remaining: HashSet<&FieldError> = on_update.iter().collect();
    for error in on_creation
        .iter()
        .filter(|error| error.is_refusal() && !remaining.contains(error))
    {
        verdict.tolerated.extend(error.clone().span_in(update.new));
    }
    let known: HashSet<&FieldError> = on_creation.iter().collect();
    let mut trials_left = MAX_TRIALS;
    for error in on_update.iter().filter(|error| !known.contains(error)) {
        let path = path_of(error, &updated);
        let mut changes = differences(&stored, &updated, &Path::default());
        changes.retain(|change| change.path.common_length(&path) == path.0.len().min(change.path.0.len()));

        let trials = if changes.len() > 1 {
            changes.len().min(trials_left)
        } else {
            0
        };
        trials_left -= trials;
        let is_cause = |change: &&Difference| !validator.on_update(change.undone(&updated), &stored).contains(error);
        let cause = changes[..trials].iter().find(is_cause).or(changes.first());
        verdict.diagnostics.push(diagnostic(error, &path, cause, update));
    }
    verdict
}

fn path_of(error: &FieldError, resource: &Json) -> Path {
    let mut path = Path::default();
    for segment in &error.path {
        path = match segment {
            PathSegment::Key(key) => path.key(key),
            PathSegment::Index(index) => path.item(*index, &path.get(resource)[index]),
        };
    }
    path
}

fn diagnostic(error: &FieldError, path: &Path, cause: Option<&Difference>, update: Update) -> UpdateDiagnostic {
    let mut message = error.message();
    let mut severity = Severity::Info;
    if error.is_refusal() {
        severity = Severity::Error;
        if !message.ends_with(['.', '!', '?']) {
            message.push('.');
        }
        message += " Undo the change, or delete the resource first.";
    }
    let span = cause
        .map_or(path, |cause| &cause.path)
        .follow(update.new)
        .node
        .primary_span();
    UpdateDiagnostic {
        diagnostic: Diagnostic::new(severity, error.code(), span, message),
        earlier: cause.map(|cause| report::earlier_value(cause, update)),
    }
}

/// The CRD of the custom resources in cases.
pub(crate) const QUEUES: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
    metadata: {name: queues.updates.example.com}, \
    spec: {group: updates.example.com, names: {kind: Queue, plural: queues}, scope: Namespaced, \
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: { \
      type: object, \
      x-kubernetes-validations: [{rule: '!has(oldSelf.owner) || has(self.owner)', message: owner must stay}], \
      properties: { \
        owner: {type: string}, \
        class: {type: string, default: slow, maxLength: 9, x-kubernetes-validations: [{rule: self == oldSelf}]}, \
        shards: {type: array, maxItems: 9, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], \
          items: {type: object, required: [name], properties: {name: {type: string}, size: {type: integer, \
            x-kubernetes-validations: [{rule: self >= oldSelf, message: a shard cannot shrink}]}}}} \
    }}}}}}]}}";

const QUEUE: Fixture = Fixture(
    "{apiVersion: updates.example.com/v1, kind: Queue, spec: {shards: [{name: a, size: 1}, {name: b, size: 5}]}}",
);

pub(crate) static CASES: &[Case] = &[
    broken_rule(QUEUE, "", "spec: {class: fast}").since(25),
    broken_rule(QUEUE, "spec: {class: fast}", "").since(25),
    accepted(QUEUE, "", "spec: {class: slow, owner: a}").since(25),
    broken_rule(QUEUE, "spec: {owner: a}", "spec: {shards: []}").since(25),
    accepted(
        QUEUE,
        "",
        "spec: {shards: [{name: b, size: 5}, {name: c, size: 0}, {name: a, size: 2}]}",
    )
    .since(25),
    broken_rule(QUEUE, "", "spec: {shards: [{name: b, size: 4}]}").since(25),
];
