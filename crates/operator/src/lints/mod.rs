//! The mistakes in operators that compile, and show only once deployed. A file to a rule.

/// Each module has a `RULE` and a `check`.
macro_rules! lints {
    ($($lint:ident),* $(,)?) => {
        /// The examples are Go.
        pub static RULES: &[&Rule] = &[$(&$lint::RULE),*];
        static CHECKS: &[fn(&Code) -> Vec<Finding>] = &[$($lint::check),*];
    };
}

mod conversion_missing;
mod deep_equal_types;
mod default_defeats_zero;
mod error_swallowed;
mod owner_not_controller;
pub(crate) mod rbac_invalid_marker;
pub(crate) mod rbac_marker_ignored;
mod rbac_missing;
mod rbac_unknown_resource;
mod status_not_saved;
mod status_without_subresource;
mod unmarshal_non_pointer;

lints![
    rbac_unknown_resource,
    rbac_missing,
    rbac_marker_ignored,
    rbac_invalid_marker,
    owner_not_controller,
    conversion_missing,
    status_without_subresource,
    status_not_saved,
    default_defeats_zero,
    unmarshal_non_pointer,
    deep_equal_types,
    error_swallowed,
];

/// What nearly every rule's file needs.
mod prelude {
    pub(super) use manifix_diagnostic::wording::{backticked, list};
    pub(super) use manifix_diagnostic::{Edit, Rule, RuleCode, Severity, Span};
    pub(super) use manifix_go::ast::{self, Expression};
    pub(super) use manifix_go::lines;

    pub(super) use super::{Finding, Fixable};
    pub(super) use crate::analysis::syntax::{as_call, as_literal, callee, is_named, last_name};
    pub(super) use crate::analysis::{Body, Code, Type};
}

use manifix_diagnostic::{Diagnostic, Edit, Fix, Label, Rule, RuleCode, Severity, Span};
use manifix_go::{Parts, Program, SourceFile};
use manifix_schema::Schema;

use crate::analysis::Code;

/// A diagnostic, and the index of its file.
type Finding = (usize, Diagnostic);

/// Judges the files together, and gives each diagnostic with the index of its file.
/// Files that do not parse, and tests, are passed over in silence.
pub fn lint(files: &[SourceFile], schema: &Schema) -> Vec<(usize, Diagnostic)> {
    let parts = Parts::new(files);
    let program = Program::parse(parts.files());
    let code = Code::new(&program, schema);
    crate::in_order(&parts, CHECKS.iter().flat_map(|check| check(&code)))
}

/// For a question whose answer may lie in code that is not shown.
fn not_checked(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Severity::Info, RuleCode::NotChecked, span, message.into())
}

trait Fixable {
    /// Adds nothing if there are no edits.
    fn fix(self, title: impl Into<String>, sure: bool, edits: impl IntoIterator<Item = Edit>) -> Self;
    /// The label must be in the same file.
    fn label(self, span: Option<Span>, message: &str) -> Self;
}

impl Fixable for Diagnostic {
    fn fix(mut self, title: impl Into<String>, sure: bool, edits: impl IntoIterator<Item = Edit>) -> Self {
        let edits = Vec::from_iter(edits);
        self.fixes
            .extend((!edits.is_empty()).then(|| Fix::new(title.into(), sure, edits)));
        self
    }

    fn label(mut self, span: Option<Span>, message: &str) -> Self {
        self.labels.extend(span.map(|span| Label {
            span,
            message: message.into(),
        }));
        self
    }
}
