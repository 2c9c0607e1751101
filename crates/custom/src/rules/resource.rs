//! Turns the validator's errors for a custom resource into findings in its text.

use manifix_check::{Finding, Subject, Violation, extension};
use manifix_diagnostic::RuleCode;
use manifix_diagnostic::wording::backticked;
use manifix_schema::Kind;
use manifix_yaml::Node;

use super::{cel_rule, nodes, repeated_list_key, schema_constraint};
use crate::error::{FieldError, NotChecked, Problem};
use crate::wording;

/// What is reported here under rules of `manifix_check`.
#[derive(Hash)]
enum Fault<'a> {
    NotChecked(NotChecked),
    DeprecatedVersion {
        kind: &'a str,
        api_version: &'a str,
        replacement: Option<&'a str>,
    },
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        match self {
            Self::NotChecked(cause) => format!("Not checked: {}.", wording::why_not_checked(cause)),
            Self::DeprecatedVersion {
                kind,
                api_version,
                replacement,
            } => {
                let mut message = format!(
                    "The CRD of {} deprecates {}.",
                    backticked(kind),
                    backticked(api_version)
                );
                if let Some(replacement) = replacement {
                    message += &format!(" Use {}.", backticked(replacement));
                }
                message
            }
        }
    }
}

pub(crate) fn findings(resource: Node, errors: Vec<FieldError>) -> Vec<Finding> {
    errors
        .into_iter()
        .filter_map(|error| to_finding(resource, error))
        .collect()
}

fn to_finding(resource: Node, error: FieldError) -> Option<Finding> {
    let (node, path_in_default) = match error.problem {
        // There may be thousands in one map, and looking each up would take quadratic time.
        Problem::UnknownField => (resource, &[][..]),
        _ => nodes::follow(resource, &error.path),
    };
    let finding = match error.problem {
        // The structure walk reports these.
        Problem::UnknownField => return None,
        Problem::Rule(rule) => cel_rule::finding(node, rule),
        Problem::NotChecked(cause) => {
            let rule = extension::rule(RuleCode::NotChecked).id();
            Finding::on_span(rule, node.primary_span(), Fault::NotChecked(cause))
        }
        problem if !path_in_default.is_empty() => {
            schema_constraint::finding_in_default(node, FieldError::new(path_in_default, problem))
        }
        Problem::MissingField(name) => extension::missing_field(node, &name),
        Problem::Constraint(constraint) => schema_constraint::finding(node, constraint),
        Problem::Duplicate(duplicate) => repeated_list_key::finding(node, &duplicate),
    };
    Some(finding)
}

/// For a resource in a version that its CRD deprecates.
pub(crate) fn deprecation<'a>(resource: Node<'a>, kind: &'a Kind) -> Option<Finding<'a>> {
    let span = resource.get("apiVersion")?.span();
    let fault = Fault::DeprecatedVersion {
        kind: &kind.name,
        api_version: &kind.api_version,
        replacement: kind.replacement.as_deref(),
    };
    Some(Finding::on_span(
        extension::rule(RuleCode::DeprecatedVersion).id(),
        span,
        fault,
    ))
}
