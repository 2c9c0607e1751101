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
        _ = cx.exactly_one(config, &["service", "url"])
    }),
    on("WebhookClientConfig.url", |cx, written| _ = cx.format(written, url)),
    on("WebhookClientConfig.service", |cx, service| {
        cx.range(service.get("port"), 1..=65535);
        cx.format(non_zero_at(service, "path"), path);
    }),
];

fn url(text: &str) -> formats::Verdict {
    let (_, rest) = text
        .split_once("://")
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("https"))
        .ok_or("must start with `https://`")?;
    let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let host = rest.split('/').next().unwrap_or(rest);
    formats::demand(
        fragment.is_empty() && query.is_empty(),
        "must not have a query or a fragment",
    )?;
    formats::demand(!host.contains('@'), "must not name a user")?;
    formats::demand(
        !host.is_empty() && !host.contains([' ', '{', '}', '|', '\\', '^', '`']),
        "needs a valid host",
    )?;
    let port = host.rsplit_once(':').map_or("", |(_, port)| port);
    formats::demand(
        port.is_empty() || port.ends_with(']') || formats::is_digits(port),
        "has a port that is no number",
    )
}

fn path(text: &str) -> formats::Verdict {
    let steps = text.strip_prefix('/').ok_or("must start with `/`")?;
    steps
        .split_terminator('/')
        .try_for_each(formats::dns_subdomain)
        .map_err(|flaw| format!("has a step that {flaw}"))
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
