//! Moves an object to the API version that is served, and restructures it to suit, as one fix.

use manifix_check::{Cause, migration};
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Patch, Span};
use manifix_schema::Kind;
use manifix_yaml::{Document, Entry, Node};

use super::{Mend, Workbench, former, homes, missing};
use crate::costs;
use crate::judge::Judge;
use crate::splice::difference;

/// Restructurings of one map wait for each other, a round each.
const MAX_ROUNDS: usize = 12;

/// The workloads of these versions were removed in 1.16. No supported cluster has run them, so their author may as
/// well want today's defaults as those of the day.
const LONG_GONE: [&str; 2] = ["extensions/v1beta1", "apps/v1beta1"];

/// First the move that writes out each default that has changed, then the one that takes the new defaults.
pub(super) fn mends(bench: &Workbench, root: Node, kind: &Kind) -> Vec<Mend> {
    let Some((replacement, version)) = kind.replacement.as_ref().zip(root.get("apiVersion")) else {
        return Vec::new();
    };
    let migration = Migration {
        judge: bench.judge,
        original: bench.splicer.text,
        root,
        kind,
    };
    let renamed = Patch::of(&[bench.splicer.respelt(version, replacement)]).apply(bench.splicer.text);
    let moved = migration.settle(renamed, Migration::restructure);
    let spelt_out = migration.settle(moved.clone(), Migration::write_defaults);

    let mend = |text: &str, cost| {
        let changes = migration.changes(text);
        let mut title = format!("Move it to {}", backticked(replacement));
        if text != moved {
            title += ", and write out its old defaults";
        }
        if !changes.is_empty() {
            title += &format!(", where {}", changes.join("; "));
        }
        let mend = Mend::new(title, vec![difference(migration.original, text)], cost);
        mend.revealing(root.span()).for_review(!changes.is_empty())
    };
    if spelt_out == moved {
        return vec![mend(&moved, costs::FORMER_FIELD)];
    }
    let mut mends = vec![mend(&spelt_out, costs::FORMER_FIELD)];
    if LONG_GONE.contains(&kind.api_version.as_str()) {
        mends.push(mend(&moved, costs::FORMER_FIELD + costs::ONE_MORE));
    }
    mends
}

/// For a field that another served version of the kind may have, as `metrics` in `autoscaling/v1`.
pub(super) fn to_version_with(bench: &Workbench, entry: Entry) -> Vec<Mend> {
    let mends = homes::enclosing_object(bench.schema, entry.key).and_then(|(root, _)| {
        let version = root.get("apiVersion")?;
        let own = bench.schema.kind(version.as_str()?, root.get("kind")?.as_str()?)?;
        let is_other =
            |it: &&Kind| it.name == own.name && it.group() == own.group() && it.api_version != own.api_version;
        let mend = |other: &Kind| {
            let title = format!(
                "Change `apiVersion` to {}, which has this field",
                backticked(&other.api_version)
            );
            Mend::new(
                title,
                vec![bench.splicer.respelt(version, &other.api_version)],
                costs::OTHER_VERSION,
            )
            .for_review(true)
        };
        Some(bench.schema.served_kinds().filter(is_other).map(mend).collect())
    });
    mends.unwrap_or_default()
}

/// One object on its way to another version. Each step works on the whole text as the last one left it.
struct Migration<'a> {
    judge: &'a Judge<'a>,
    original: &'a str,
    root: Node<'a>,
    kind: &'a Kind,
}

impl Migration<'_> {
    /// Takes `step` until it has no more edits.
    fn settle(&self, mut text: String, step: fn(&Self, &str, Node) -> Patch) -> String {
        for _ in 0..MAX_ROUNDS {
            let patch = self
                .with_object(&text, |object| step(self, &text, object))
                .unwrap_or_default();
            if patch.is_empty() {
                break;
            }
            text = patch.apply(&text);
        }
        text
    }

    /// Lends the object as it stands in `text`.
    fn with_object<T>(&self, text: &str, work: impl FnOnce(Node) -> T) -> Option<T> {
        let span = self.root.document().span();
        let document =
            Document::parse(text, Span::new(span.start, span.end + text.len() - self.original.len())).ok()?;
        let listed = document
            .root()
            .and_then(|list| list.get("items"))
            .into_iter()
            .flat_map(Node::items);
        listed
            .chain(document.root())
            .find(|object| object.span().start == self.root.span().start)
            .map(work)
    }

    /// Moves the fields that the new version has elsewhere, and then adds those that it requires.
    fn restructure(&self, text: &str, object: Node) -> Patch {
        let mut patch = Patch::default();
        let bench = Workbench::new(self.judge, text);
        self.judge.examine(text, |findings, _| {
            for finding in findings {
                if let Cause::UnknownField { entry, parent } | Cause::FieldOfOtherRelease { entry, parent } =
                    finding.cause
                    && object.span().contains(entry.span())
                    && let Some(mend) = former::mend(&bench, entry, parent)
                {
                    patch.add(&mend.edits);
                }
            }
        });
        if patch.is_empty() {
            for edits in former::newly_required(&bench, object, &self.kind.name) {
                patch.add(&edits);
            }
        }
        patch
    }

    fn write_defaults(&self, text: &str, object: Node) -> Patch {
        let mut patch = Patch::default();
        let bench = Workbench::new(self.judge, text);
        for default in migration::changed_defaults(&self.kind.api_version, object) {
            patch.add(&missing::add(&bench, default.holder, default.path, &default.old).unwrap_or_default());
        }
        patch
    }

    /// How the object in `text` behaves differently from the original, as clauses.
    fn changes(&self, text: &str) -> Vec<&'static str> {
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
