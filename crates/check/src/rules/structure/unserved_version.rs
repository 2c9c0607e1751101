use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_schema::{Availability, Kind, Schema};
use manifix_yaml::Node;

use crate::{Cause, Finding};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::UnservedVersion,
    severity: Severity::Error,
    explanation: "The chosen Kubernetes version does not serve this kind in this API version: it has been removed, \
        has not arrived yet, or is an alpha or beta API that is off by default. For a custom kind, its CRD decides.",
    bad: "\
apiVersion: scheduling.k8s.io/v1alpha1
kind: PriorityClass
metadata:
  name: urgent
value: 1000
",
    good: "\
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: urgent
value: 1000
",
};

pub(super) fn check<'a>(schema: &Schema, root: Node<'a>, kind: &'a Kind) -> Option<Finding<'a>> {
    let version = schema.version;
    let state = match kind.availability {
        Availability::Served => return None,
        _ if kind.custom => "has `served: false` in its CRD".to_owned(),
        Availability::OffByDefault => format!("is off by default in Kubernetes {version}"),
        Availability::Removed => format!("was removed in Kubernetes {}", kind.removed.unwrap_or(version)),
        Availability::Since(arrival) => format!("is not in Kubernetes {version}; it arrives in {arrival}"),
    };
    let remedy = match &kind.replacement {
        Some(replacement) => format!(" Use {}.", backticked(replacement)),
        None if kind.availability == Availability::Removed => " No other version of it is served.".into(),
        None => String::new(),
    };
    let message = format!(
        "The {} of {} {state}.{remedy}",
        kind.name,
        backticked(&kind.api_version)
    );
    Some(
        Finding::on_span(RULE.id(), root.get("apiVersion")?.span(), message)
            .with_cause(Cause::OutdatedVersion { root, kind }),
    )
}
