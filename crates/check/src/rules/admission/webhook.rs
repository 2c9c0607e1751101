use super::WEBHOOK;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidWebhook,
    severity: Severity::Error,
    explanation: "An admission webhook has a name of its own with at least two dots, waits 1 to 30 seconds, has no \
        side effects on a dry run, and understands the review version `v1` or `v1beta1`.",
    bad: "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: policy
webhooks:
- name: policy
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    url: https://policy.example.com/validate
",
    good: "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: policy
webhooks:
- name: policy.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    url: https://policy.example.com/validate
",
};

#[derive(Hash)]
struct NoKnownReviewVersion;

impl Violation for NoKnownReviewVersion {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} must include `v1` or `v1beta1`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("ValidatingWebhook MutatingWebhook", check_webhook),
    on(
        "ValidatingWebhook.admissionReviewVersions MutatingWebhook.admissionReviewVersions",
        check_review_versions,
    ),
    on(
        "admissionregistration/v1.ValidatingWebhook.sideEffects admissionregistration/v1.MutatingWebhook.sideEffects",
        |cx, effects| cx.one_of(effects, &["None", "NoneOnDryRun"]),
    ),
    on(
        "admissionregistration/v1.ValidatingWebhookConfiguration.webhooks \
        admissionregistration/v1.MutatingWebhookConfiguration.webhooks",
        |cx, webhooks| cx.unique_in(webhooks, "name", "webhook name"),
    ),
];

fn check_webhook<'a>(cx: &mut Context<'a>, webhook: Node<'a>) {
    cx.format(non_zero_at(webhook, "name"), webhook_name);
    cx.range(webhook.get("timeoutSeconds"), 1..=30);
    cx.require(webhook, "clientConfig", &[]);
}

fn webhook_name(name: &str) -> formats::FormatResult {
    formats::dns_subdomain(name)?;
    let part_count = name.split('.').count();
    formats::demand(part_count >= 3, "needs three parts, as in `policy.example.com`")
}

/// Checks the review versions of an admission or a conversion webhook.
pub(crate) fn check_review_versions<'a>(cx: &mut Context<'a>, versions: Node<'a>) {
    for version in versions.items() {
        cx.format(version, formats::dns_1035_label);
    }
    cx.unique(versions.items(), "version");
    let has_known_version = versions
        .items()
        .any(|version| matches!(version.as_str(), Some("v1" | "v1beta1")));
    if !versions.is_empty() && !has_known_version && cx.is_error_free(versions) {
        cx.report(versions, NoKnownReviewVersion);
    }
}

pub(super) static CASES: &[Case] = &[
    bad(WEBHOOK, "timeoutSeconds: 31"),
    bad(WEBHOOK, "sideEffects: Unknown").reported_as(RuleCode::InvalidEnum),
    bad(WEBHOOK, "admissionReviewVersions: [v2]"),
    good(WEBHOOK, "admissionReviewVersions: [v2, v1]"),
    bad(WEBHOOK, "admissionReviewVersions: [v1, v1]"),
    lacks(WEBHOOK, "clientConfig: null"),
];
