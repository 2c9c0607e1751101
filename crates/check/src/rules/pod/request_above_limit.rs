use super::spec::cannot_be_overcommitted;
use manifix_diagnostic::{Edit, Fix};
use manifix_yaml::Style;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::RequestAboveLimit,
    severity: Severity::Error,
    explanation: "A request must not exceed its limit. For devices and huge pages, which cannot be overcommitted, \
        the two must be equal.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    resources:
      requests: {memory: 1Gi}
      limits: {memory: 1G}
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    resources:
      requests: {memory: 1Gi}
      limits: {memory: 1Gi}
",
};

pub(super) static HOOKS: &[Hook] = &[on("Container.resources PodSpec.resources", |cx, resources| {
    for request in entries_at(resources, "requests") {
        let name = request.name();
        let is_exact = cannot_be_overcommitted(name);
        let Some(limit) = entries_at(resources, "limits").find(|limit| limit.name() == name) else {
            if is_exact && cx.is_error_free(resources) {
                cx.say(
                    request.key,
                    format!(
                        "{} cannot be overcommitted, so it needs an equal limit.",
                        backticked(name)
                    ),
                );
            }
            continue;
        };
        let (Some(asked), Some(most)) = (Quantity::stored(request.value), Quantity::stored(limit.value)) else {
            continue;
        };
        if (asked > most || (is_exact && asked != most)) && most >= Quantity::ZERO {
            let relation = if is_exact { "must equal" } else { "is above" };
            let (asked, most) = (amount(request.value), amount(limit.value));
            let message = format!(
                "The request of {asked} for {} {relation} its limit of {most}.",
                backticked(name)
            );
            let mut finding = Finding::on_span(RULE.id(), request.value.headline(), message)
                .label(limit.value.headline(), "the limit");
            finding.fixes = remedies(request.value, limit.value, is_exact);
            cx.push(finding);
        }
    }
})];

/// Only the author knows which of the two amounts is wrong.
fn remedies(request: Node, limit: Node, is_exact: bool) -> Vec<Fix> {
    let is_written_out = |node: &Node| matches!(node.style(), Style::Plain | Style::Quoted) && !node.is_null();
    if ![request, limit].iter().all(is_written_out) {
        return Vec::new();
    }
    let to_request = Edit::replace(limit.span(), request.source());
    let to_limit = Edit::replace(request.span(), limit.source());
    let swap = Fix::new("Swap the two".into(), false, vec![to_request.clone(), to_limit.clone()]);
    let change_limit = Fix::new(format!("Make the limit {}", amount(request)), false, vec![to_request]);
    let change_request = Fix::new(format!("Make the request {}", amount(limit)), false, vec![to_limit]);
    if is_exact {
        vec![change_limit, change_request]
    } else {
        vec![swap, change_limit, change_request]
    }
}

fn amount(node: Node) -> String {
    backticked(if node.is_null() {
        "0"
    } else {
        node.as_str().unwrap_or(node.source())
    })
}

pub(super) static CASES: &[Case] = &[
    good(CONTAINER, "resources: {requests: {cpu: 500m}, limits: {cpu: 0.5}}"),
    good(CONTAINER, "resources: {requests: {cpu: 0.0009}, limits: {cpu: 0.0001}}"),
    bad(CONTAINER, "resources: {requests: {cpu: 100}, limits: {cpu: 200m}}"),
    bad(
        CONTAINER,
        "resources: {requests: {example.com/a: 1}, limits: {example.com/a: 2}}",
    ),
    bad(CONTAINER, "resources: {requests: {example.com/a: 1}}"),
    bad(CONTAINER, "resources: {requests: {cpu: 1}, limits: {cpu: -1}}").reported_as(RuleCode::InvalidResourceAmount),
];
