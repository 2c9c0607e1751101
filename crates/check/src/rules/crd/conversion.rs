use super::CRD;
use super::examples::with_versions;
use crate::rules::admission::webhook::check_review_versions;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidConversion,
    severity: Severity::Error,
    explanation: "A conversion has a `webhook` if, and only if, its `strategy` is `Webhook`. The webhook understands \
        the review version `v1` or `v1beta1`.",
    bad: with_versions!(
        "
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  conversion:
    strategy: None
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {url: \"https://convert.example.com\"}
"
    ),
    good: with_versions!(
        "
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {url: \"https://convert.example.com\"}
"
    ),
};

#[derive(Hash)]
struct WebhookWithoutStrategy;

impl Violation for WebhookWithoutStrategy {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} needs `strategy: Webhook`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("apiextensions/v1.CustomResourceConversion", check_conversion),
    on("WebhookConversion.conversionReviewVersions", check_review_versions),
];

fn check_conversion<'a>(cx: &mut Context<'a>, conversion: Node<'a>) {
    match string_at(conversion, "strategy") {
        "Webhook" => {
            cx.require(conversion, "webhook.clientConfig", &[]);
        }
        "None" => cx.forbid(non_zero_at(conversion, "webhook"), WebhookWithoutStrategy),
        _ => {}
    }
}

pub(super) static CASES: &[Case] = &[
    good(CRD, "conversion: {strategy: None}"),
    lacks(CRD, "conversion: {strategy: Webhook}"),
    bad(
        CRD,
        "conversion: {strategy: Webhook, \
        webhook: {conversionReviewVersions: [v2], clientConfig: {url: 'https://a.example'}}}",
    ),
];
