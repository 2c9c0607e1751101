//! Finds the patches that add an item to a list where they were meant to change one, because its name is wrong.

use manifix_check::spelling::is_within_distance;
use manifix_diagnostic::wording::{backticked, list};
use manifix_diagnostic::{Diagnostic, FileDiagnostic, Label, Place, RuleCode, Severity};
use manifix_kustomize::{AddedItem, Node};

use super::{Overlay, suggestions};

/// A complete container whose name is further than this from the others is taken for a sidecar.
const MAX_TYPO_DISTANCE: usize = 2;

/// Puts one diagnostic for each such item in place of those in `diagnostics` that say what it lacks.
pub(super) fn explain(overlay: &Overlay, diagnostics: &mut Vec<FileDiagnostic>) {
    for added in overlay.build.patches.iter().flat_map(|patch| &patch.added_items) {
        let Some(name) = added.item.get(&added.merge_key) else {
            continue;
        };
        let item = added.item.origin;
        let is_lack_of_item = |found: &FileDiagnostic| {
            // What the item itself lacks is reported on one of its own keys, and not on a key further in.
            let is_on_item = added
                .item
                .entries()
                .iter()
                .any(|entry| entry.key.origin.start == found.span.start);
            found.is_error() && found.code == RuleCode::MissingField && found.span.file == item.file && is_on_item
        };
        let mut lacks = diagnostics.iter().filter(|found| is_lack_of_item(found));
        let is_container = added.list.ends_with("ontainers");
        let has_likely_name = is_container && !added.existing.is_empty() || is_typo(name, added);
        if has_likely_name && lacks.next().is_some() {
            diagnostics.retain(|found| !is_lack_of_item(found));
            diagnostics.push(diagnostic(overlay, added, name, Severity::Error));
        } else if is_container && is_typo(name, added) && item.span().contains(name.origin.span()) {
            diagnostics.push(diagnostic(overlay, added, name, Severity::Warning));
        }
    }
}

/// Names that differ in a number, as `worker-1` and `worker-2` do, are meant to differ.
fn is_typo(name: &Node, added: &AddedItem) -> bool {
    let digits = |node: &Node| node.text().replace(|c: char| !c.is_ascii_digit(), "");
    let is_near = |other: &Node| is_within_distance(name.text(), other.text(), MAX_TYPO_DISTANCE);
    let mut existing = added.existing.iter();
    existing.any(|other| is_near(other) && digits(name) == digits(other))
}

fn diagnostic(overlay: &Overlay, added: &AddedItem, name: &Node, severity: Severity) -> FileDiagnostic {
    let existing: Vec<&str> = added.existing.iter().map(Node::text).collect();
    let noun = if added.list.ends_with("ontainers") {
        "container".to_owned()
    } else {
        format!("item of {}", backticked(&added.list))
    };
    let adjective = if severity == Severity::Error {
        "an incomplete"
    } else {
        "a new"
    };
    let message = format!(
        "The {} has no {noun} {}, so this patch adds {adjective} one beside {}.",
        added.object,
        backticked(name.text()),
        list(existing.iter().copied(), "and")
    );
    let mut diagnostic = Diagnostic::new(severity, RuleCode::PatchAddsItem, name.origin, message);
    for meant in suggestions::likely_names(name.text(), &existing) {
        let fix = suggestions::renaming(overlay, name.origin, name.text(), meant);
        diagnostic.fixes.extend(fix);
        let namesakes = added.existing.iter().filter(|other| other.text() == meant);
        diagnostic.labels.extend(namesakes.map(|other| Label {
            span: other.origin,
            message: "the patch leaves this one as it is".to_owned(),
        }));
    }
    diagnostic
}
