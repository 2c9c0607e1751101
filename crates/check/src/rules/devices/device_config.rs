use super::CLAIM;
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

pub(super) static HOOKS: &[Hook] = &[
    on(
        "DeviceClaim.constraints DeviceClaim.config DeviceClassSpec.config",
        |cx, all| cx.max_items(all, 32),
    ),
    on(
        "DeviceConstraint.requests DeviceClaimConfiguration.requests",
        check_references,
    ),
    on("DeviceConstraint", |cx, constraint| {
        let is_distinct = constraint.get("matchAttribute").is_none() && constraint.get("distinctAttribute").is_some();
        let name = cx.require(
            constraint,
            if is_distinct {
                "distinctAttribute"
            } else {
                "matchAttribute"
            },
            &[],
        );
        cx.format(name, attribute);
    }),
    on("DeviceClaimConfiguration DeviceClassConfiguration", |cx, config| {
        _ = cx.require(config, "opaque", &[])
    }),
    on("OpaqueDeviceConfiguration.driver", |cx, driver| {
        _ = cx.format(driver, formats::csi_driver_name)
    }),
    on("OpaqueDeviceConfiguration.parameters", |cx, parameters| {
        if parameters.value() != Value::Map {
            cx.refuse(parameters, "must be a map");
        }
    }),
];

fn check_references<'a>(cx: &mut Context<'a>, references: Node<'a>) {
    // Longer lists are refused as such.
    let requests = cx
        .enclosing("DeviceClaim")
        .into_iter()
        .flat_map(|claim| items_at(claim, "requests"))
        .take(32);
    let names = requests.flat_map(|request| {
        let name = string_at(request, "name");
        let below = items_at(request, "firstAvailable")
            .take(8)
            .map(move |it| format!("{name}/{}", string_at(it, "name")));
        below.chain([name.to_owned()])
    });
    let choices: Vec<_> = names.collect();
    cx.unique(references.items(), "request");
    for node in references.items() {
        if let Some(name) = node.as_str().filter(|name| !choices.iter().any(|known| known == name)) {
            let finding = Finding::on_span(
                RULE.id(),
                node.headline(),
                format!("The claim has no request named {}.", backticked(name)),
            );
            cx.push(finding.with_cause(Cause::NotAmong {
                node,
                choices: choices.clone(),
            }));
        }
    }
}

fn attribute(text: &str) -> formats::Verdict {
    let (domain, name) = text
        .split_once('/')
        .ok_or("needs a domain in front, such as `example.com/`")?;
    formats::csi_driver_name(domain).map_err(|flaw| format!("has a domain that {flaw}"))?;
    formats::identifier(name)
        .and_then(|()| formats::at_most(name, 32))
        .map_err(|flaw| format!("has a name that {flaw}"))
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
