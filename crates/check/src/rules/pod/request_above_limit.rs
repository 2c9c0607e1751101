use manifix_diagnostic::{Edit, Fix};
use manifix_yaml::{Entry, Style};

use super::spec::cannot_be_overcommitted;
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

#[derive(Hash)]
enum Fault<'a> {
    NoLimit {
        resource: &'a str,
    },
    AboveLimit {
        resource: &'a str,
        request: &'a str,
        limit: &'a str,
    },
    NotEqual {
        resource: &'a str,
        request: &'a str,
        limit: &'a str,
    },
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        match self {
            Self::NoLimit { resource } => {
                format!(
                    "{} cannot be overcommitted, so it needs an equal limit.",
                    backticked(resource)
                )
            }
            Self::AboveLimit {
                resource,
                request,
                limit,
            } => format!(
                "The request of {} for {} is above its limit of {}.",
                backticked(request),
                backticked(resource),
                backticked(limit)
            ),
            Self::NotEqual {
                resource,
                request,
                limit,
            } => format!(
                "The request of {} for {} must equal its limit of {}.",
                backticked(request),
                backticked(resource),
                backticked(limit)
            ),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("Container.resources PodSpec.resources", check_requests)];

fn check_requests<'a>(cx: &mut Context<'a>, resources: Node<'a>) {
    for request in entries_at(resources, "requests") {
        let resource = request.name();
        if let Some(limit) = entries_at(resources, "limits").find(|limit| limit.name() == resource) {
            check_against_limit(cx, request, limit);
        } else if cannot_be_overcommitted(resource) && cx.is_error_free(resources) {
            cx.report(request.key, Fault::NoLimit { resource });
        }
    }
}

fn check_against_limit<'a>(cx: &mut Context<'a>, request: Entry<'a>, limit: Entry<'a>) {
    let Some(requested) = Quantity::stored(request.value) else {
        return;
    };
    let Some(allowed) = Quantity::stored(limit.value) else {
        return;
    };
    // `invalid-resource-amount` reports a negative limit.
    if allowed < Quantity::ZERO {
        return;
    }
    let resource = request.name();
    let must_be_equal = cannot_be_overcommitted(resource);
    let is_valid = if must_be_equal {
        requested == allowed
    } else {
        requested <= allowed
    };
    if is_valid {
        return;
    }
    let fault = if must_be_equal {
        Fault::NotEqual {
            resource,
            request: as_written(request.value),
            limit: as_written(limit.value),
        }
    } else {
        Fault::AboveLimit {
            resource,
            request: as_written(request.value),
            limit: as_written(limit.value),
        }
    };
    let mut finding = cx.finding(request.value, fault);
    finding.fixes = fixes(request.value, limit.value, must_be_equal);
    cx.push(finding.label(limit.value.primary_span(), "the limit"));
}

/// None of them is sure, because only the author knows which of the two amounts is wrong.
fn fixes(request: Node, limit: Node, must_be_equal: bool) -> Vec<Fix> {
    if !is_replaceable(request) || !is_replaceable(limit) {
        return Vec::new();
    }
    let change_limit = Edit::replace(limit.span(), request.source());
    let change_request = Edit::replace(request.span(), limit.source());
    let mut fixes = Vec::new();
    if !must_be_equal {
        let both = vec![change_limit.clone(), change_request.clone()];
        fixes.push(Fix::new("Swap the two".into(), false, both));
    }
    let title = format!("Make the limit {}", backticked(as_written(request)));
    fixes.push(Fix::new(title, false, vec![change_limit]));
    let title = format!("Make the request {}", backticked(as_written(limit)));
    fixes.push(Fix::new(title, false, vec![change_request]));
    fixes
}

/// Whether the amount is written out in place, and is not an alias, a block or null.
fn is_replaceable(amount: Node) -> bool {
    matches!(amount.style(), Style::Plain | Style::Quoted) && !amount.is_null()
}

/// The amount as a message shows it. The server reads null as zero.
fn as_written(amount: Node<'_>) -> &str {
    match amount.value() {
        Value::Null => "0",
        Value::Str(text) => text,
        _ => amount.source(),
    }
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
