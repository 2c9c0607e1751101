use super::CLAIM;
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

pub(super) static HOOKS: &[Hook] = &[
    on("DeviceClaim.requests", |cx, requests| check_names(cx, requests, 32)),
    on("DeviceRequest.firstAvailable", |cx, requests| {
        check_names(cx, requests, 8)
    }),
    on("resource/v1.DeviceRequest", |cx, request| {
        _ = cx.exactly_one(request, &["exactly", "firstAvailable"])
    }),
    on("ExactDeviceRequest DeviceSubRequest", |cx, request| {
        cx.format(non_zero_at(request, "deviceClassName"), formats::dns_subdomain);
        match string_at(request, "allocationMode") {
            "All" => cx.exclude_interim(non_zero_at(request, "count"), "cannot go with `allocationMode: All`"),
            _ => cx.range(non_zero_at(request, "count"), 1..),
        }
    }),
    on(
        "ExactDeviceRequest.selectors DeviceSubRequest.selectors DeviceClassSpec.selectors",
        |cx, all| cx.max_items(all, 32),
    ),
    on("DeviceSelector", |cx, selector| _ = cx.require(selector, "cel", &[])),
];

fn check_names<'a>(cx: &mut Context<'a>, requests: Node<'a>, most: usize) {
    cx.max_items(requests, most);
    cx.named_items(requests, "name", formats::dns_label, "request name");
}

const REQUEST: Fixture = CLAIM.at("/spec/devices/requests/0");

pub(super) static CASES: &[Case] = &[
    bad(REQUEST, "name: GPU").since(34),
    bad(REQUEST, "exactly: null").since(34),
    bad(REQUEST, "firstAvailable: [{name: s, deviceClassName: c}]").since(34),
    good(REQUEST, "exactly: {count: 0}").since(34),
    bad(REQUEST, "exactly: {count: -1}").since(34),
    lacks(REQUEST, "exactly: {selectors: [{}]}").since(34),
];
