use manifix_check::{Finding, Subject, Violation};
use manifix_diagnostic::wording::list;
use manifix_diagnostic::{Rule, RuleCode, Severity, Span};
use manifix_yaml::Node;

use crate::error::Duplicate;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::RepeatedListKey,
    severity: Severity::Error,
    explanation: "A custom resource repeats an item of a list that its CRD declares a set, or the keys of an item \
        where it declares a map.",
    bad: crd!(
        "
            properties:
              topics: {type: array, items: {type: string}, x-kubernetes-list-type: set}
",
        "
  topics: [paid, shipped, paid]
"
    ),
    good: crd!(
        "
            properties:
              topics: {type: array, items: {type: string}, x-kubernetes-list-type: set}
",
        "
  topics: [paid, shipped]
"
    ),
};

#[derive(Hash)]
enum Fault {
    SameValue,
    SameKeys(Vec<String>),
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::SameValue => format!("{subject} has the same value as an earlier one."),
            Self::SameKeys(keys) => {
                let keys = list(keys.iter().map(String::as_str), "and");
                format!("{subject} has the same {keys} as an earlier one.")
            }
        }
    }
}

pub(super) fn finding<'a>(item: Node<'a>, duplicate: &Duplicate) -> Finding<'a> {
    let keys = &duplicate.keys;
    let fault = if keys.is_empty() {
        Fault::SameValue
    } else {
        Fault::SameKeys(keys.clone())
    };
    let finding = Finding::new(RULE.id(), item, fault).at(key_span(item, keys));
    match item.parent().and_then(|list| list.items().nth(duplicate.first)) {
        Some(earlier) => finding.label(key_span(earlier, keys), "first used here"),
        None => finding,
    }
}

/// The item's first key, or the item itself if it has none.
fn key_span(item: Node, keys: &[String]) -> Span {
    let first_key = keys.first().and_then(|key| item.get(key));
    first_key.unwrap_or(item).primary_span()
}
