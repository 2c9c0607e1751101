//! What the API server would refuse when `kubectl apply` sends a manifest for an object that exists. It is given the
//! two objects, and knows nothing of files or of how they were paired.
//!
//! [`check`] takes the steps that kubectl and the server take:
//!
//! 1. `earlier` tells a live object from the manifest that was last applied, and `server` works out what is stored.
//! 2. `merge` patches that with the new manifest, and `server` fills in the defaults again.
//! 3. `kinds` holds the result against the stored object, with the rules of its kind. `custom` does so for custom
//!    resources.
//! 4. `leftovers` validates the result, which may have fields that the new manifest lacks.
//!
//! All of that works on plain data. `report` then finds the places in the two texts. For CRDs, `definition` also finds
//! the changes that the server accepts but that break stored objects or clients.

mod cases;
mod custom;
mod definition;
mod difference;
mod earlier;
mod kinds;
mod leftovers;
mod merge;
mod path;
mod report;
mod rules;
mod server;
mod transition;

use manifix_check::Checker;
use manifix_custom::InstalledCrds;
use manifix_diagnostic::Span;
use manifix_schema::{Kind, TypeId};
use manifix_yaml::Node;
use serde_json::Value as Json;

pub use cases::{Case, Expected, cases};
pub use definition::{BreakingChange, breaking_changes};
pub use earlier::is_live;
pub use report::UpdateDiagnostic;
pub use rules::RULES;

use earlier::Earlier;
use server::Server;
use transition::Transition;

/// Two versions of one object.
#[derive(Clone, Copy)]
pub struct Update<'a> {
    /// The manifest that was last applied, or the object as `kubectl get` prints it.
    pub earlier: Node<'a>,
    pub new: Node<'a>,
}

/// What is said of an update, beyond what is said of its new manifest alone.
#[derive(Debug, Default)]
pub struct Verdict {
    pub diagnostics: Vec<UpdateDiagnostic>,
    /// The spans of the errors in the new manifest that the server lets pass in this update.
    pub tolerated: Vec<Span>,
}

/// Judges an update as the cluster of `checker` and `crds` would.
///
/// The new manifest of a built-in kind should have no errors, since a misplaced field also reads as a change.
pub fn check(checker: &Checker, crds: &InstalledCrds, update: Update) -> Verdict {
    let header = |name| update.new.get(name).and_then(Node::as_str).unwrap_or_default();
    let Some(kind) = checker.schema().kind(header("apiVersion"), header("kind")) else {
        return Verdict::default();
    };
    let manifest = update.new.to_json();
    if earlier::is_recreated(&manifest) {
        return Verdict::default();
    }
    let earlier = Earlier::read(update.earlier);
    let mut verdict = Verdict::default();
    if kind.custom {
        verdict = custom::check(checker, crds, kind, update, &earlier);
    } else if let Some(root) = kind.root
        && earlier.last_applied != manifest
    {
        verdict.diagnostics = check_built_in(checker, kind, root, update, &earlier, &manifest);
    }
    verdict
        .tolerated
        .extend(kinds::checked_only_on_create(kind, update.new));
    if earlier.is_live {
        verdict.diagnostics.extend(rules::stale_export::check(update));
    }
    verdict
}

fn check_built_in(
    checker: &Checker,
    kind: &Kind,
    root: TypeId,
    update: Update,
    earlier: &Earlier,
    manifest: &Json,
) -> Vec<UpdateDiagnostic> {
    let server = Server { checker, kind, root };
    let stored = server.stored(earlier);
    if let Some(keyless) = merge::keyless_item(checker.schema(), root, manifest, &stored) {
        return vec![rules::keyless_item::diagnostic(&keyless, update)];
    }
    let merged = merge::strategic(checker.schema(), root, &earlier.last_applied, manifest, &stored);
    let updated = server.updated(merged, &stored);

    let mut transition = Transition::new(&stored, &updated, manifest, earlier.is_live, checker.schema().version);
    kinds::check(kind, &mut transition);
    let mut diagnostics = Vec::new();
    for refusal in transition.into_refusals() {
        diagnostics.push(rules::immutable_field::diagnostic(&refusal, &kind.name, update));
    }
    if diagnostics.is_empty() {
        let leftover = leftovers::find(server, &stored, &updated, manifest);
        diagnostics.extend(leftover.map(|leftover| rules::leftover_field::diagnostic(&leftover, update)));
    }
    if manifix_custom::is_definition(update.new) && manifix_custom::is_definition(update.earlier) {
        diagnostics.extend(definition::check(update, &stored, &updated));
    }
    diagnostics
}
