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

/// It is about a whole text, and hooks see one document.
pub(super) static HOOKS: &[Hook] = &[];

/// For a text in which no document holds an object.
pub fn diagnostic() -> Diagnostic {
    RULE.diagnostic(Span::default(), "There is no object here to check.")
}

pub(super) static CASES: &[Case] = &[
    bad(FILE, ""),
    bad(FILE, "---\n---\nnull\n"),
    bad(FILE, "apiVersion: v1\nkind: List\nitems: []\n"),
];
