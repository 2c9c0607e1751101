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

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, |cx, root| {
    for (version, kind) in repeats(root, "apiVersion").zip(repeats(root, "kind")) {
        let (lost, kept) = std::cmp::min_by_key(version, kind, |(_, kept)| kept.key.span());
        let message = "Another object starts here with no `---` before it, so it silently overwrites the one above.";
        let finding =
            Finding::on_span(RULE.id(), kept.key.span(), message).label(lost.key.span(), "this object is lost");
        cx.push(finding.with_cause(Cause::DuplicateKey { lost, kept }));
    }
})];

/// Whether the document holds several objects that have run together.
pub(super) fn joins_objects(root: Node) -> bool {
    ["apiVersion", "kind"]
        .iter()
        .all(|name| repeats(root, name).next().is_some())
}

fn repeats<'a>(root: Node<'a>, name: &'static str) -> impl Iterator<Item = (Entry<'a>, Entry<'a>)> {
    root.document()
        .overwritten()
        .filter(move |(_, kept)| kept.name() == name && kept.key.parent() == Some(root))
}

pub(super) static CASES: &[Case] = &[bad(
    FILE,
    "kind: Secret\napiVersion: v1\nmetadata: {name: a}\nkind: Secret\napiVersion: v1\nmetadata: {name: b}\n",
)];
