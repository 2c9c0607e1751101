use manifix_yaml::Entry;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::MissingSeparator,
    severity: Severity::Warning,
    explanation: "Two objects follow each other with no `---` between them. kubectl reads them as one map, so the \
        second silently overwrites the first.",
    bad: "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
",
    good: "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
",
};

#[derive(Hash)]
struct Fault;

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        "Another object starts here with no `---` before it, so it silently overwrites the one above.".into()
    }
}

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, check_document)];

fn check_document<'a>(cx: &mut Context<'a>, root: Node<'a>) {
    for (api_version, kind) in duplicates(root, "apiVersion").zip(duplicates(root, "kind")) {
        // The second object starts at whichever of the two it has first.
        let Duplicate { lost, kept } = std::cmp::min_by_key(api_version, kind, |duplicate| duplicate.kept.key.span());
        let finding = Finding::on_span(RULE.id(), kept.key.span(), Fault)
            .label(lost.key.span(), "this object is lost")
            .with_cause(Cause::DuplicateKey { lost, kept });
        cx.push(finding);
    }
}

/// Whether the document holds several objects that have run together.
pub(super) fn has_joined_objects(root: Node) -> bool {
    let is_duplicated = |key| duplicates(root, key).next().is_some();
    is_duplicated("apiVersion") && is_duplicated("kind")
}

/// An entry, and the later one with the same key that overwrites it.
struct Duplicate<'a> {
    lost: Entry<'a>,
    kept: Entry<'a>,
}

/// The duplicates of `key` at the top level of the document.
fn duplicates<'a>(root: Node<'a>, key: &'static str) -> impl Iterator<Item = Duplicate<'a>> {
    root.document()
        .overwritten()
        .filter(move |(_, kept)| kept.name() == key && kept.key.parent() == Some(root))
        .map(|(lost, kept)| Duplicate { lost, kept })
}

pub(super) static CASES: &[Case] = &[bad(
    FILE,
    "kind: Secret\napiVersion: v1\nmetadata: {name: a}\nkind: Secret\napiVersion: v1\nmetadata: {name: b}\n",
)];
