//! Moves an object to another API version, and restructures it to suit, as one fix.

use manifix_check::{Cause, migration};
use manifix_diagnostic::{Patch, Span};
use manifix_schema::Kind;
use manifix_yaml::{Document, Entry, Node};
use serde_json::{Value as Json, json};

use super::candidate::{Candidate, Context};
use super::{destinations, former_fields, missing};
use crate::checker::CandidateChecker;
use crate::costs::{self, Cost};
use crate::splice::minimal_edit;
use crate::wording::titles::{self, Defaults};

/// Edits to one map can collide, so a migration makes them in rounds. After this many rounds of one step it stops, and
/// what is left shows as errors in the migrated object.
const MAX_ROUNDS: usize = 12;

/// The workloads of these versions were removed in 1.16. No supported cluster has run them, so their author may as
/// well want today's defaults as the old ones.
const LONG_REMOVED_VERSIONS: [&str; 2] = ["extensions/v1beta1", "apps/v1beta1"];

/// The migration that writes out each default that has changed, and perhaps also the one that takes the new defaults.
pub(super) fn to_replacement(cx: &Context, root: Node, kind: &Kind) -> Vec<Candidate> {
    let (Some(new_version), Some(version_node)) = (&kind.replacement, root.get("apiVersion")) else {
        return Vec::new();
    };
    let migration = Migration {
        checker: cx.checker,
        original: cx.splicer.text,
        root,
        kind,
        new_version,
    };
    let change_version = Patch::of(&[cx.splicer.replace_string(version_node, new_version)]);
    let restructured = migration.repeat(change_version.apply(cx.splicer.text), Migration::restructure);
    let with_old_defaults = migration.repeat(restructured.clone(), Migration::write_old_defaults);

    if with_old_defaults == restructured {
        return vec![migration.candidate(&restructured, Defaults::TakeNew, costs::MIGRATE)];
    }
    let mut candidates = vec![migration.candidate(&with_old_defaults, Defaults::WriteOutOld, costs::MIGRATE)];
    if LONG_REMOVED_VERSIONS.contains(&kind.api_version.as_str()) {
        candidates.push(migration.candidate(&restructured, Defaults::TakeNew, costs::MIGRATE_TO_NEW_DEFAULTS));
    }
    candidates
}

/// For a field that another served version of the kind may have, such as `metrics` in `autoscaling/v1`. Every version
/// is proposed, and checking drops those that lack the field.
pub(super) fn to_other_versions(cx: &Context, entry: Entry) -> Vec<Candidate> {
    let Some(object) = destinations::enclosing_object(cx.schema, entry.key) else {
        return Vec::new();
    };
    let (Some(own), Some(api_version)) = (object.kind, object.root.get("apiVersion")) else {
        return Vec::new();
    };
    let mut candidates = Vec::new();
    for other in cx.schema.served_kinds() {
        if other.name == own.name && other.group() == own.group() && other.api_version != own.api_version {
            let title = titles::change_to_version_with_field(&other.api_version);
            let edit = cx.splicer.replace_string(api_version, &other.api_version);
            candidates.push(Candidate::new(title, vec![edit], costs::OTHER_VERSION).never_sure());
        }
    }
    candidates
}

/// One object on its way to another version. Each step works on the whole text as the last step left it.
struct Migration<'a> {
    checker: &'a CandidateChecker<'a>,
    original: &'a str,
    /// The object in `original`.
    root: Node<'a>,
    /// Its kind in the old version.
    kind: &'a Kind,
    new_version: &'a str,
}

impl Migration<'_> {
    fn candidate(&self, migrated: &str, defaults: Defaults, cost: Cost) -> Candidate {
        let changes = self.behaviour_changes(migrated);
        let title = titles::migrate(self.new_version, defaults, &changes);
        Candidate::new(title, vec![minimal_edit(self.original, migrated)], cost)
            .with_scope(self.root.span())
            .unsure_if(!changes.is_empty())
    }

    /// Applies `step` until it has no more edits.
    fn repeat(&self, mut text: String, step: fn(&Self, &str, Node) -> Patch) -> String {
        for _ in 0..MAX_ROUNDS {
            match self.with_object(&text, |object| step(self, &text, object)) {
                Some(patch) if !patch.is_empty() => text = patch.apply(&text),
                _ => break,
            }
        }
        text
    }

    /// Parses `text`, and calls `inspect` with the object as it stands there.
    fn with_object<T>(&self, text: &str, inspect: impl FnOnce(Node) -> T) -> Option<T> {
        // All edits are inside the object. So it starts where it did, and its document has grown as the text has.
        let old_span = self.root.document().span();
        let span = Span::new(old_span.start, old_span.end + text.len() - self.original.len());
        let document = Document::parse(text, span).ok()?;
        let start = self.root.span().start;
        let mut object = document.root()?;
        while object.span().start != start {
            object = object.get("items")?.items().rfind(|item| item.span().start <= start)?;
        }
        Some(inspect(object))
    }

    /// Moves the fields that the new version has elsewhere. Once none is left, adds those that it requires.
    fn restructure(&self, text: &str, object: Node) -> Patch {
        let cx = Context::new(self.checker, text);
        let mut patch = Patch::default();
        self.checker.with_findings(text, |findings, _| {
            for finding in findings {
                if let Cause::UnknownField { entry, parent } | Cause::FieldOfOtherRelease { entry, parent } =
                    finding.cause
                    && object.span().contains(entry.span())
                    && let Some(candidate) = former_fields::rewrite(&cx, entry, parent)
                {
                    patch.add(&candidate.edits);
                }
            }
        });
        if patch.is_empty() {
            return add_newly_required_fields(&cx, object, &self.kind.name);
        }
        patch
    }

    fn write_old_defaults(&self, text: &str, object: Node) -> Patch {
        let cx = Context::new(self.checker, text);
        let mut patch = Patch::default();
        for default in migration::changed_defaults(&self.kind.api_version, object) {
            if let Some(edits) = missing::add_field(&cx, default.holder, default.path, &default.old) {
                patch.add(&edits);
            }
        }
        patch
    }

    /// How the object in `text` behaves differently from the original, as clauses for the title.
    fn behaviour_changes(&self, text: &str) -> Vec<&'static str> {
        let old_version = &self.kind.api_version;
        let mut changes = Vec::from_iter(migration::unavoidable_change(old_version, self.root));
        self.with_object(text, |object| {
            for default in migration::changed_defaults(old_version, object) {
                if !changes.contains(&default.change) {
                    changes.push(default.change);
                }
            }
        });
        changes
    }
}

/// Writes out what the removed version of `kind` assumed, and its successor requires.
fn add_newly_required_fields(cx: &Context, object: Node, kind: &str) -> Patch {
    let mut patch = Patch::default();
    let mut add = |parent: Node, key: &str, value: Json| {
        if let Some(edits) = missing::add_field(cx, parent, &[key], &value) {
            patch.add(&edits);
        }
    };
    match (kind, object.get("spec")) {
        ("Deployment" | "DaemonSet" | "ReplicaSet" | "StatefulSet", Some(spec)) => {
            if let Some(selector) = missing::derive_selector(cx, spec) {
                patch.add(&selector.edits);
            }
        }
        ("Ingress", _) => {
            for rule in items_at(object, "spec.rules") {
                for path in items_at(rule, "http.paths") {
                    add(path, "pathType", json!("ImplementationSpecific"));
                }
            }
        }
        ("CustomResourceDefinition", Some(spec)) => {
            for version in items_at(object, "spec.versions") {
                if let Some(schema) = version.at("schema.openAPIV3Schema") {
                    add(schema, "type", json!("object"));
                } else if spec.entry("validation").is_none() {
                    let anything = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
                    add(version, "schema", json!({ "openAPIV3Schema": anything }));
                }
            }
            add(spec, "scope", json!("Namespaced"));
        }
        ("MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration", _) => {
            for webhook in items_at(object, "webhooks") {
                add(webhook, "admissionReviewVersions", json!(["v1beta1"]));
            }
        }
        _ => {}
    }
    patch
}

fn items_at<'a>(node: Node<'a>, path: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    node.at(path).into_iter().flat_map(Node::items)
}
