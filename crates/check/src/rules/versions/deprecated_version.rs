use manifix_schema::{Availability, Kind, Version};

use crate::rules::prelude::*;
use crate::rules::workload::fixtures::CRON_JOB;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DeprecatedVersion,
    severity: Severity::Warning,
    explanation: "The chosen Kubernetes version still serves this kind in this API version, but has deprecated it.",
    bad: "\
apiVersion: v1
kind: Endpoints
metadata:
  name: web
subsets: [{addresses: [{ip: 10.1.2.3}]}]
",
    good: "\
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: web
addressType: IPv4
endpoints: [{addresses: [10.1.2.3]}]
",
};

#[derive(Hash)]
struct Fault<'a> {
    kind: &'a str,
    api_version: &'a str,
    deprecated: Version,
    removed: Option<Version>,
    successor: Option<Successor<'a>>,
}

#[derive(Hash)]
enum Successor<'a> {
    /// The same kind, in this API version.
    ApiVersion(&'a str),
    EndpointSlice,
    PodSecurityAdmission,
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        let removal = match self.removed {
            Some(release) => format!(", and is removed in {release}"),
            None => String::new(),
        };
        let remedy = match self.successor {
            Some(Successor::ApiVersion(replacement)) => format!(" Use {}.", backticked(replacement)),
            Some(Successor::EndpointSlice) => " Use an EndpointSlice.".to_owned(),
            Some(Successor::PodSecurityAdmission) => " Use Pod Security admission.".to_owned(),
            None => String::new(),
        };
        let Self { kind, deprecated, .. } = self;
        let api_version = backticked(self.api_version);
        format!("The {kind} of {api_version} is deprecated since {deprecated}{removal}.{remedy}")
    }
}

pub(super) static HOOKS: &[Hook] = &[on("*", check_object)];

fn check_object<'a>(cx: &mut Context<'a>, root: Node<'a>) {
    let Some(kind) = cx.kind.filter(|kind| kind.availability == Availability::Served) else {
        return;
    };
    let Some(deprecated) = kind.deprecated else { return };
    let Some(api_version) = root.get("apiVersion") else {
        return;
    };
    let fault = Fault {
        kind: &kind.name,
        api_version: &kind.api_version,
        deprecated,
        removed: kind.removed,
        successor: successor(kind),
    };
    let mut finding = Finding::on_span(RULE.id(), api_version.span(), fault);
    if kind.replacement.is_some() {
        finding = finding.with_cause(Cause::OutdatedVersion { root, kind });
    }
    cx.push(finding);
}

fn successor(kind: &Kind) -> Option<Successor<'_>> {
    match (&kind.replacement, kind.name.as_str()) {
        (Some(api_version), _) => Some(Successor::ApiVersion(api_version)),
        (None, "Endpoints") => Some(Successor::EndpointSlice),
        (None, "PodSecurityPolicy") => Some(Successor::PodSecurityAdmission),
        (None, _) => None,
    }
}

pub(super) static CASES: &[Case] = &[bad(CRON_JOB.at(""), "apiVersion: batch/v1beta1").since(21).until(24)];
