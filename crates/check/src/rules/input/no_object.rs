use manifix_diagnostic::{Diagnostic, Span};

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::NoObject,
    severity: Severity::Error,
    explanation: "The input holds no object: it is empty, all comments, or an empty `List`. kubectl refuses that too. \
        In a pipe it usually means that the command before, such as `helm template`, has failed.",
    bad: "\
# Source: shop/templates/namespace.yaml
",
    good: "\
# Source: shop/templates/namespace.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: shop
",
};

#[derive(Hash)]
struct Fault;

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        "There is no object here to check.".into()
    }
}

/// The rule is about a whole text and a hook sees one document, so [`diagnostic`] takes the place of a hook.
pub(super) static HOOKS: &[Hook] = &[];

/// The diagnostic for a text in which no document holds an object.
pub fn diagnostic() -> Diagnostic {
    Finding::on_span(RULE.id(), Span::default(), Fault).to_diagnostic()
}

pub(super) static CASES: &[Case] = &[
    bad(FILE, ""),
    bad(FILE, "---\n---\nnull\n"),
    bad(FILE, "apiVersion: v1\nkind: List\nitems: []\n"),
];
