//! Compiles the CEL in a manifest, and reports each fault at its token.
//!
//! `definition` finds the expressions of a CRD, and `admission` and `devices` those of built-in kinds. A fault is a
//! [`Fault`], whose spans are those of the expression. `written` leads from there to the text.

mod admission;
mod cost;
mod definition;
mod devices;
mod place;
mod suggestion;
mod wording;
mod written;

use manifix_cel::{Environment, Error, ErrorKind, Program, Type};
use manifix_check::{Cause, Finding, Subject, Violation, extension};
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, Fix, RuleCode, Span};
use manifix_schema::{Kind, Version};
use manifix_yaml::Node;

pub(crate) use definition::check_definition;
pub use definition::{RuleFault, faults_of_rules};
pub use written::Written;

use crate::rules::{cel_too_costly, invalid_cel};
use cost::Excess;
use suggestion::Suggestion;

/// The faults in the CEL of an object of a built-in `kind` other than a CRD.
pub(crate) fn check_built_in<'a>(object: Node<'a>, kind: &Kind, release: Version) -> Vec<Finding<'a>> {
    match kind.group() {
        "admissionregistration.k8s.io" => admission::check(object, &kind.name, release),
        "resource.k8s.io" => devices::check(object, release),
        _ => Vec::new(),
    }
}

#[derive(Clone)]
struct Fault {
    /// `None` if the whole expression is to blame.
    span: Option<Span>,
    problem: Problem,
}

#[derive(Clone, Hash)]
enum Problem {
    Compile {
        kind: ErrorKind,
        token: String,
        /// For a field, what it is read from.
        owner: String,
        suggestion: Option<Suggestion>,
    },
    /// The rule stands on a schema that gives no type.
    Untyped,
    /// The rule reads a property that has no type.
    UntypedField(String),
    /// The rule reads `oldSelf` below this list, whose items have no keys.
    Uncorrelated(String),
    TooLong {
        max_bytes: usize,
    },
    TooCostly(Excess),
}

impl Violation for Problem {
    fn message(&self, _subject: Subject) -> String {
        wording::message(self)
    }
}

/// Compiles `source`, whose result must have one of the `allowed` types if there are any.
fn compile(source: &str, environment: &Environment, allowed: &[Type]) -> Result<Program, Box<Fault>> {
    let compiled = Program::compile(source, environment).and_then(|program| program.returning(allowed));
    compiled.map_err(|error| Box::new(Fault::of_error(error, source, environment)))
}

/// The text of an expression. One that is blank, or no string, is another rule's to report.
fn source_of(node: Node<'_>) -> Option<&str> {
    node.as_str().filter(|source| !source.trim().is_empty())
}

impl Fault {
    fn whole(problem: Problem) -> Self {
        Self { span: None, problem }
    }

    fn of_error(error: Error, source: &str, environment: &Environment) -> Self {
        let suggestion = suggestion::suggest(&error, source, environment);
        let owner = match error.kind {
            ErrorKind::UnknownField { owner, .. } | ErrorKind::NoFields { owner, .. } => owner.of(source),
            _ => "",
        };
        let problem = Problem::Compile {
            kind: error.kind,
            token: error.span.of(source).to_owned(),
            owner: owner.to_owned(),
            suggestion,
        };
        let span = Some(error.span);
        Self { span, problem }
    }

    /// The finding in the expression `source`, as it is `written`.
    fn finding<'a>(&self, source: &str, written: Written) -> Finding<'a> {
        let rule = match self.problem {
            Problem::Compile {
                kind: ErrorKind::Unsupported,
                ..
            } => extension::rule(RuleCode::NotChecked),
            Problem::TooCostly(_) => &cel_too_costly::RULE,
            _ => &invalid_cel::RULE,
        };
        let span = self.span.unwrap_or(Span::new(0, source.len()));
        let place = written.locate(source, span).unwrap_or(written.fallback);
        let mut finding = Finding::on_span(rule.id(), place, self.problem.clone()).with_cause(Cause::Expression);
        if let Problem::Compile {
            suggestion: Some(Suggestion { span, text }),
            ..
        } = &self.problem
            && let Some(replaced) = written.locate(source, *span)
        {
            let title = format!("Change {} to {}", backticked(span.of(source)), backticked(text));
            // It changes what the rule says, so it is never sure.
            finding = finding.fix(Fix::new(title, false, vec![Edit::replace(replaced, text)]));
        }
        finding
    }

    /// The finding in the scalar `node`.
    fn finding_in<'a>(&self, node: Node) -> Finding<'a> {
        self.finding(node.as_str().unwrap_or_default(), Written::of_node(node))
    }
}
