use manifix_schema::{Availability, Kind, Schema, Version};

use crate::rules::prelude::*;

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

#[derive(Hash)]
struct Fault<'a> {
    kind: &'a str,
    api_version: &'a str,
    reason: Reason,
    remedy: Option<Remedy<'a>>,
}

#[derive(Hash)]
enum Reason {
    NotServedByCrd,
    OffByDefault { chosen: Version },
    Removed { release: Version },
    NotArrived { chosen: Version, arrival: Version },
}

#[derive(Hash)]
enum Remedy<'a> {
    UseApiVersion(&'a str),
    NoOtherVersion,
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        let reason = match self.reason {
            Reason::NotServedByCrd => "has `served: false` in its CRD".to_owned(),
            Reason::OffByDefault { chosen } => format!("is off by default in Kubernetes {chosen}"),
            Reason::Removed { release } => format!("was removed in Kubernetes {release}"),
            Reason::NotArrived { chosen, arrival } => format!("is not in Kubernetes {chosen}; it arrives in {arrival}"),
        };
        let remedy = match self.remedy {
            Some(Remedy::UseApiVersion(replacement)) => format!(" Use {}.", backticked(replacement)),
            Some(Remedy::NoOtherVersion) => " No other version of it is served.".to_owned(),
            None => String::new(),
        };
        format!(
            "The {} of {} {reason}.{remedy}",
            self.kind,
            backticked(self.api_version)
        )
    }
}

/// The finding for the object `root`, unless its `kind` is served.
pub(super) fn check<'a>(schema: &Schema, root: Node<'a>, kind: &'a Kind) -> Option<Finding<'a>> {
    let chosen = schema.version;
    let reason = match kind.availability {
        Availability::Served => return None,
        _ if kind.custom => Reason::NotServedByCrd,
        Availability::OffByDefault => Reason::OffByDefault { chosen },
        Availability::Removed => Reason::Removed {
            release: kind.removed.unwrap_or(chosen),
        },
        Availability::Since(arrival) => Reason::NotArrived { chosen, arrival },
    };
    let remedy = match &kind.replacement {
        Some(replacement) => Some(Remedy::UseApiVersion(replacement)),
        None if kind.availability == Availability::Removed => Some(Remedy::NoOtherVersion),
        None => None,
    };
    let fault = Fault {
        kind: &kind.name,
        api_version: &kind.api_version,
        reason,
        remedy,
    };
    let span = root.get("apiVersion")?.span();
    Some(Finding::on_span(RULE.id(), span, fault).with_cause(Cause::OutdatedVersion { root, kind }))
}
