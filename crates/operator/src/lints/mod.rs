//! Lints for the mistakes in operators that compile, and show only once deployed.
//!
//! Each lint is one file. It has a `RULE`, a `check` that returns its findings, and a `Fault` enum whose `message`
//! words them.

mod conversion_missing;
mod deep_equal_types;
mod default_defeats_zero;
mod error_swallowed;
mod owner_not_controller;
mod rbac_invalid_marker;
mod rbac_marker_ignored;
mod rbac_missing;
mod rbac_unknown_resource;
mod status_not_saved;
mod status_without_subresource;
mod unmarshal_non_pointer;

/// What several lints share.
mod helpers {
    pub(super) mod placement;
    pub(super) mod spelling;
}

/// What nearly every lint's file needs.
mod prelude {
    pub(super) use manifix_diagnostic::wording::{backticked, list};
    pub(super) use manifix_diagnostic::{Edit, Rule, RuleCode, Severity, Span};
    pub(super) use manifix_go::ast::{self, Expression};
    pub(super) use manifix_go::{File, lines};

    pub(super) use crate::analysis::{Analysis, Body, Type, TypeName};
    pub(super) use crate::finding::{Applicability, Finding};
    pub(super) use crate::syntax::{as_call, as_literal, callee, is_named, receiver};
}

use manifix_diagnostic::{Diagnostic, Rule};
use manifix_go::{Parts, Program, SourceFile};
use manifix_schema::Schema;

use crate::analysis::Analysis;
use crate::finding::{Finding, into_diagnostics};
use crate::markers::RbacMarker;

macro_rules! register_lints {
    ($($lint:ident),* $(,)?) => {
        /// The rules that [`lint`] reports. Their examples are Go.
        pub static RULES: &[&Rule] = &[$(&$lint::RULE),*];
        static CHECKS: &[fn(&Analysis) -> Vec<Finding>] = &[$($lint::check),*];
    };
}

register_lints![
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

/// Checks the files together, and gives each diagnostic with the index of its file.
/// Tests, and files that do not parse, are skipped without a diagnostic.
pub fn lint(files: &[SourceFile], schema: &Schema) -> Vec<(usize, Diagnostic)> {
    let parts = Parts::new(files);
    let program = Program::parse(parts.files());
    let analysis = Analysis::new(&program, schema);
    let findings = CHECKS.iter().flat_map(|check| check(&analysis)).collect();
    into_diagnostics(findings, &parts)
}

/// Runs only the two lints that explain why a marker is missing from the generated roles. They need no schema.
pub(crate) fn check_marker_syntax_and_placement(program: &Program, markers: &[RbacMarker]) -> Vec<Finding> {
    let mut findings = rbac_invalid_marker::check_markers(markers);
    findings.extend(rbac_marker_ignored::check_markers(program, markers));
    findings
}
