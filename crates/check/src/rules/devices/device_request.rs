use super::{CLAIM, MAX_REQUESTS, MAX_SUBREQUESTS};
use crate::rules::pod::toleration;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidDeviceRequest,
    severity: Severity::Error,
    explanation: "Each request of a ResourceClaim has a name of its own, and asks for devices either `exactly` or as \
        the `firstAvailable` of up to eight. A `count` is positive, and does not go with `allocationMode: All`.",
    bad: "\
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: gpus
spec:
  devices:
    requests:
    - name: gpu
      exactly:
        deviceClassName: gpu.example.com
        allocationMode: All
        count: 2
",
    good: "\
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: gpus
spec:
  devices:
    requests:
    - name: gpu
      exactly:
        deviceClassName: gpu.example.com
        count: 2
",
};

#[derive(Hash)]
struct CountWithAll;

impl Violation for CountWithAll {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} cannot go with `allocationMode: All`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("DeviceClaim.requests", check_requests),
    on("DeviceRequest.firstAvailable", check_subrequests),
    on("resource/v1.DeviceRequest", |cx, request| {
        _ = cx.exactly_one(request, &["exactly", "firstAvailable"])
    }),
    on("ExactDeviceRequest DeviceSubRequest", check_class_and_count),
    on(
        "ExactDeviceRequest.selectors DeviceSubRequest.selectors DeviceClassSpec.selectors",
        |cx, selectors| cx.max_items(selectors, 32),
    ),
    on("DeviceToleration", check_toleration),
    on("DeviceClassSpec.extendedResourceName", |cx, name| {
        _ = cx.format(name, extended_resource)
    }),
    on("DeviceSelector", |cx, selector| _ = cx.require(selector, "cel", &[])),
];

fn check_requests<'a>(cx: &mut Context<'a>, requests: Node<'a>) {
    cx.max_items(requests, MAX_REQUESTS);
    cx.named_items(requests, "name", formats::dns_label, "request name");
}

fn check_subrequests<'a>(cx: &mut Context<'a>, subrequests: Node<'a>) {
    cx.max_items(subrequests, MAX_SUBREQUESTS);
    cx.named_items(subrequests, "name", formats::dns_label, "request name");
}

fn check_class_and_count<'a>(cx: &mut Context<'a>, request: Node<'a>) {
    cx.format(non_zero_at(request, "deviceClassName"), formats::dns_subdomain);
    let count = non_zero_at(request, "count");
    if string_at(request, "allocationMode") == "All" {
        cx.exclude(count, CountWithAll);
    } else {
        cx.range(count, 1..);
    }
}

fn check_toleration<'a>(cx: &mut Context<'a>, toleration: Node<'a>) {
    cx.format(non_zero_at(toleration, "key"), formats::qualified_name);
    let value = non_zero_at(toleration, "value");
    if string_at(toleration, "operator") == "Exists" {
        cx.exclude(value, toleration::Fault::ValueWithExists);
    } else {
        cx.format(value, formats::label_value);
    }
}

fn extended_resource(name: &str) -> formats::FormatResult {
    formats::qualified_name(name)?;
    formats::demand(
        formats::is_extended_resource(name),
        "needs a domain of your own in front, such as `example.com/`",
    )
}

const REQUEST: Fixture = CLAIM.at("/spec/devices/requests/0");

pub(super) static CASES: &[Case] = &[
    bad(REQUEST, "name: GPU").since(34),
    bad(REQUEST, "exactly: null").since(34),
    bad(REQUEST, "firstAvailable: [{name: s, deviceClassName: c}]").since(34),
    good(REQUEST, "exactly: {count: 0}").since(34),
    bad(REQUEST, "exactly: {count: -1}").since(34),
    lacks(REQUEST, "exactly: {selectors: [{}]}").since(34),
    bad(
        REQUEST,
        "exactly: {tolerations: [{key: a, operator: Exists, value: b}]}",
    )
    .since(36),
    bad(REQUEST, "exactly: {tolerations: [{key: a b}]}").since(36),
    good(
        REQUEST,
        "exactly: {tolerations: [{key: a, value: b}, {operator: Exists}]}",
    )
    .since(36),
    bad(
        CLAIM.at(""),
        "kind: DeviceClass, spec: {devices: null, extendedResourceName: gpu}",
    )
    .since(36),
];
