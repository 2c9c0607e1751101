use super::WEBHOOK;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidClientConfig,
    severity: Severity::Error,
    explanation: "The server reaches an admission or conversion webhook through a `service` or a `url`, and not both. \
        A URL starts with `https://` and has no user, query or fragment. A Service's path is made of lower-case \
        names.",
    bad: "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: policy
webhooks:
- name: policy.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    url: http://policy.example.com/validate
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

pub(super) static HOOKS: &[Hook] = &[
    on("WebhookClientConfig", |cx, config| {
        cx.exactly_one(config, &["service", "url"]);
    }),
    on("WebhookClientConfig.url", |cx, url| {
        cx.format(url, webhook_url);
    }),
    on("WebhookClientConfig.service", check_service),
];

fn check_service<'a>(cx: &mut Context<'a>, service: Node<'a>) {
    cx.range(service.get("port"), 1..=65535);
    cx.format(non_zero_at(service, "path"), service_path);
}

fn webhook_url(text: &str) -> formats::FormatResult {
    let (scheme, rest) = text.split_once("://").unwrap_or_default();
    formats::demand(scheme.eq_ignore_ascii_case("https"), "must start with `https://`")?;

    let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    formats::demand(
        fragment.is_empty() && query.is_empty(),
        "must not have a query or a fragment",
    )?;

    let authority = rest.split('/').next().unwrap_or(rest);
    formats::demand(!authority.contains('@'), "must not name a user")?;
    let is_valid_host = !authority.is_empty() && !authority.contains([' ', '{', '}', '|', '\\', '^', '`']);
    formats::demand(is_valid_host, "needs a valid host")?;

    // In `[fd00::1]`, what follows the last colon is a part of the address and not a port.
    let port = authority.rsplit_once(':').map_or("", |(_, port)| port);
    let has_port = !port.is_empty() && !port.ends_with(']');
    formats::demand(!has_port || formats::is_digits(port), "has a port that is no number")
}

fn service_path(text: &str) -> formats::FormatResult {
    let steps = text
        .strip_prefix('/')
        .ok_or(formats::Flaw::Unmet("must start with `/`"))?;
    for step in steps.split_terminator('/') {
        formats::dns_subdomain(step).map_err(|flaw| flaw.in_part("a step"))?;
    }
    Ok(())
}

const CONFIG: Fixture = WEBHOOK.at("/webhooks/0/clientConfig");

pub(super) static CASES: &[Case] = &[
    bad(CONFIG, "service: null"),
    bad(CONFIG, "url: 'https://a.example'"),
    good(CONFIG, "service: null, url: 'https://a.example:8443/A_b'"),
    bad(CONFIG, "service: null, url: 'https://a.example/?b=c'"),
    good(CONFIG, "service: {path: /}"),
    good(CONFIG, "service: {path: /a.b/c/}"),
    bad(CONFIG, "service: {path: validate}"),
    bad(CONFIG, "service: {path: /validatePods}"),
    bad(CONFIG, "service: {port: 0}"),
];
