use super::{CLAIM, MAX_REQUESTS, MAX_SUBREQUESTS};
use crate::applied::json_size;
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
    ParametersTooLarge { size: usize },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::UnknownRequest { name } => format!("The claim has no request named {}.", backticked(name)),
            Self::ParametersNotMap => format!("{subject} must be a map."),
            Self::ParametersTooLarge { size } => {
                format!("{subject} takes {size} bytes as JSON, and the limit is {MAX_PARAMETER_BYTES}.")
            }
        }
    }
}

/// The server refuses larger `parameters`.
const MAX_PARAMETER_BYTES: usize = 10 * 1024;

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
    cx.max_items(references, MAX_REQUESTS);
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
        return;
    }
    let size = json_size(&parameters.to_json());
    if size > MAX_PARAMETER_BYTES {
        cx.forbid(parameters, Fault::ParametersTooLarge { size });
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::codes_in;

    fn class_with(parameter: &str) -> String {
        format!(
            "{{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {{name: a}}, \
            spec: {{config: [{{opaque: {{driver: d, parameters: {{a: {parameter}}}}}}}]}}}}"
        )
    }

    #[test]
    fn parameters_may_take_10_kib() {
        let longest = "x".repeat(10 * 1024 - r#"{"a":""}"#.len());
        assert_eq!(codes_in(&class_with(&longest)), []);
        assert_eq!(codes_in(&class_with(&format!("{longest}x"))), [RULE.code]);
    }

    #[test]
    fn a_constraint_may_name_32_requests() {
        let alternatives = "[{name: a, deviceClassName: c}, {name: b, deviceClassName: c}]";
        let requests: String = (0..17)
            .map(|index| format!("{{name: r{index}, firstAvailable: {alternatives}}}, "))
            .collect();
        let claim_naming = |names: &str| {
            format!(
                "{{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {{name: a}}, spec: {{devices: \
                {{requests: [{requests}], constraints: [{{matchAttribute: a.example/b, requests: [{names}]}}]}}}}}}"
            )
        };
        let names: String = (0..16).map(|index| format!("r{index}/a, r{index}/b, ")).collect();
        assert_eq!(codes_in(&claim_naming(&names)), []);
        assert_eq!(codes_in(&claim_naming(&format!("{names}r16"))), [RULE.code]);
    }
}
