use super::{CLAIM, MAX_REQUESTS, MAX_SUBREQUESTS};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidDeviceConfig,
    severity: Severity::Error,
    explanation: "The constraints and configurations of a ResourceClaim refer to its requests by name. An attribute is \
        written `domain/name`, and a configuration is a map of parameters for a named driver.",
    bad: "\
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: gpus
spec:
  devices:
    requests:
    - {name: gpu, exactly: {deviceClassName: gpu.example.com, count: 2}}
    constraints:
    - {requests: [gpu], matchAttribute: numa}
",
    good: "\
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: gpus
spec:
  devices:
    requests:
    - {name: gpu, exactly: {deviceClassName: gpu.example.com, count: 2}}
    constraints:
    - {requests: [gpu], matchAttribute: example.com/numa}
",
};

#[derive(Hash)]
enum Fault<'a> {
    UnknownRequest { name: &'a str },
    ParametersNotMap,
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::UnknownRequest { name } => format!("The claim has no request named {}.", backticked(name)),
            Self::ParametersNotMap => format!("{subject} must be a map."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "DeviceClaim.constraints DeviceClaim.config DeviceClassSpec.config",
        |cx, items| cx.max_items(items, 32),
    ),
    on(
        "DeviceConstraint.requests DeviceClaimConfiguration.requests",
        check_request_references,
    ),
    on("DeviceConstraint", check_constraint),
    on("DeviceClaimConfiguration DeviceClassConfiguration", |cx, config| {
        _ = cx.require(config, "opaque", &[])
    }),
    on("OpaqueDeviceConfiguration.driver", |cx, driver| {
        _ = cx.format(driver, formats::csi_driver_name)
    }),
    on("OpaqueDeviceConfiguration.parameters", check_parameters),
];

fn check_request_references<'a>(cx: &mut Context<'a>, references: Node<'a>) {
    cx.unique(references.items(), "request");
    let known = cx.enclosing("DeviceClaim").map(request_names).unwrap_or_default();
    for node in references.items() {
        let Some(name) = node.as_str() else { continue };
        if !known.iter().any(|request| request == name) {
            let choices = known.clone();
            let finding = cx.finding(node, Fault::UnknownRequest { name });
            cx.push(finding.with_cause(Cause::NotAmong { node, choices }));
        }
    }
}

/// The names that can be referred to: `request`, and `request/subrequest`.
///
/// Items past the server's limits are left out. `invalid-device-request` reports such a list.
fn request_names(claim: Node) -> Vec<String> {
    let mut names = Vec::new();
    for request in items_at(claim, "requests").take(MAX_REQUESTS) {
        let name = string_at(request, "name");
        for subrequest in items_at(request, "firstAvailable").take(MAX_SUBREQUESTS) {
            names.push(format!("{name}/{}", string_at(subrequest, "name")));
        }
        names.push(name.to_owned());
    }
    names
}

fn check_constraint<'a>(cx: &mut Context<'a>, constraint: Node<'a>) {
    let is_distinct = constraint.get("matchAttribute").is_none() && constraint.get("distinctAttribute").is_some();
    let field = if is_distinct {
        "distinctAttribute"
    } else {
        "matchAttribute"
    };
    let attribute = cx.require(constraint, field, &[]);
    cx.format(attribute, attribute_name);
}

fn check_parameters<'a>(cx: &mut Context<'a>, parameters: Node<'a>) {
    if parameters.value() != Value::Map {
        cx.report(parameters, Fault::ParametersNotMap);
    }
}

fn attribute_name(text: &str) -> formats::FormatResult {
    let Some((domain, name)) = text.split_once('/') else {
        return Err(formats::Flaw::Unmet("needs a domain in front, such as `example.com/`"));
    };
    formats::csi_driver_name(domain).map_err(|flaw| flaw.in_part("a domain"))?;
    short_identifier(name).map_err(|flaw| flaw.in_part("a name"))
}

fn short_identifier(name: &str) -> formats::FormatResult {
    formats::identifier(name)?;
    formats::at_most(name, 32)
}

pub(super) static CASES: &[Case] = &[
    bad(CLAIM, "constraints: [{requests: [s], matchAttribute: a.example/b}]").since(34),
    bad(CLAIM, "constraints: [{matchAttribute: a.example/b-c}]").since(34),
    lacks(CLAIM, "constraints: [{requests: [r]}]").since(34),
    lacks(CLAIM, "config: [{requests: [r]}]").since(34),
    good(
        CLAIM,
        "config: [{requests: [r], opaque: {driver: d, parameters: {a: 1}}}]",
    )
    .since(34),
    bad(CLAIM, "config: [{opaque: {driver: d, parameters: [a]}}]").since(34),
];
