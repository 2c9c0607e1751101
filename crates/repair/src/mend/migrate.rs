//! Moves an object to the API version that is served, and restructures it to suit, as one fix.

use manifix_check::Cause;
use manifix_check::wording::code;
use manifix_diagnostic::{Patch, Span};
use manifix_schema::Kind;
use manifix_yaml::{Document, Entry, Node};

use super::{Mend, Workbench, former, homes};
use crate::costs;
use crate::judge::Judge;
use crate::splice::difference;

/// Restructurings of one map wait for each other, a round each.
const MAX_ROUNDS: usize = 12;

pub(super) fn mend(bench: &Workbench, root: Node, kind: &Kind) -> Option<Mend> {
    let (original, replacement) = (bench.splicer.text, kind.replacement.as_ref()?);
    let mut text = Patch::of(&[bench.splicer.respelt(root.get("apiVersion")?, replacement)]).apply(original);
    let document = root.document().span();
    for _ in 0..MAX_ROUNDS {
        let span = Span::new(document.start, document.end + text.len() - original.len());
        let patch = restructure(bench.judge, &text, span, root.span().start, &kind.name);
        if patch.is_empty() {
            break;
        }
        text = patch.apply(&text);
    }
    // An empty selector picked no pod in the old version, and picks every pod in the new one.
    let changes_meaning = kind.name == "PodDisruptionBudget" && root.at("spec.selector").is_some_and(Node::is_empty);
    let mend =
        Mend::new(format!("Move it to {}", code(replacement)), vec![difference(original, &text)], costs::FORMER_FIELD);
    Some(mend.revealing(root.span()).for_review(changes_meaning))
}

/// For a field that another served version of the kind may have, as `metrics` in `autoscaling/v1`.
pub(super) fn to_version_with(bench: &Workbench, entry: Entry) -> Vec<Mend> {
    let mends = homes::enclosing_object(bench.schema, entry.key).and_then(|(root, _)| {
        let version = root.get("apiVersion")?;
        let own = bench.schema.kind(version.as_str()?, root.get("kind")?.as_str()?)?;
        let is_other =
            |it: &&Kind| it.name == own.name && it.group() == own.group() && it.api_version != own.api_version;
        let mend = |other: &Kind| {
            let title = format!("Change `apiVersion` to {}, which has this field", code(&other.api_version));
            Mend::new(title, vec![bench.splicer.respelt(version, &other.api_version)], costs::OTHER_VERSION)
                .for_review(true)
        };
        Some(bench.schema.served_kinds().filter(is_other).map(mend).collect())
    });
    mends.unwrap_or_default()
}

/// One round of edits to the object that starts at `start`, in the document at `span`.
fn restructure(judge: &Judge, text: &str, span: Span, start: usize, kind: &str) -> Patch {
    let mut patch = Patch::default();
    let Ok(document) = Document::parse(text, span) else { return patch };
    let listed = document.root().and_then(|list| list.get("items")).into_iter().flat_map(Node::items);
    let Some(root) = listed.chain(document.root()).find(|object| object.span().start == start) else { return patch };
    let bench = Workbench::new(judge, text);
    judge.examine(text, |findings, _| {
        for finding in findings {
            if let Cause::UnknownField { entry, parent } = finding.cause
                && root.span().contains(entry.span())
                && let Some(mend) = former::mend(&bench, entry, parent)
            {
                patch.add(&mend.edits);
            }
        }
    });
    if patch.is_empty() {
        for edits in former::defaults(&bench, root, kind) {
            patch.add(&edits);
        }
    }
    patch
}
