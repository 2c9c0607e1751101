use manifix_schema::Availability;

use crate::rules::prelude::*;
use crate::rules::workload::frames::CRON_JOB;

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
addressType: FQDN
endpoints: [{addresses: [db.example.com]}]
",
};

pub(super) static HOOKS: &[Hook] = &[on("*", |cx, root| {
    let Some(kind) = cx.kind.filter(|kind| kind.availability == Availability::Served) else {
        return;
    };
    let (Some(since), Some(api_version)) = (kind.deprecated, root.get("apiVersion")) else {
        return;
    };
    let end = kind
        .removed
        .map(|removed| format!(", and is removed in {removed}"))
        .unwrap_or_default();
    let remedy = match (&kind.replacement, kind.name.as_str()) {
        (Some(replacement), _) => format!(" Use {}.", backticked(replacement)),
        (None, "Endpoints") => " Use an EndpointSlice.".to_owned(),
        (None, "PodSecurityPolicy") => " Use Pod Security admission.".to_owned(),
        (None, _) => String::new(),
    };
    let message = format!(
        "The {} of {} is deprecated since {since}{end}.{remedy}",
        kind.name,
        backticked(&kind.api_version)
    );
    let cause = if kind.replacement.is_some() {
        Cause::OutdatedVersion { root, kind }
    } else {
        Cause::Other
    };
    cx.push(Finding::on_span(RULE.id(), api_version.span(), message).with_cause(cause));
})];

pub(super) static CASES: &[Case] = &[bad(CRON_JOB.at(""), "apiVersion: batch/v1beta1").since(21).until(24)];
