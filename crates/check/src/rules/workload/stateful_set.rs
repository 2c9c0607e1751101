use super::fixtures::STATEFUL_SET;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidStatefulSet,
    severity: Severity::Error,
    explanation: "A StatefulSet's `serviceName` goes into host names, and the name of each claim template names a \
        volume, so both are DNS labels.",
    bad: "\
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: web
spec:
  serviceName: web.default
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
",
    good: "\
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: web
spec:
  serviceName: web
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("StatefulSetSpec", require_service_name),
    on("StatefulSetSpec", discard_replaced_volumes),
    on("StatefulSetSpec.serviceName", check_service_name),
    on("StatefulSetSpec.volumeClaimTemplates[]", check_claim_template),
];

/// Before 1.25 kubectl validates by itself, and insists on what the schema calls required.
fn require_service_name<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    if !cx.since(25) && spec.get("serviceName").is_none() {
        cx.require(spec, "serviceName", &[string_at(cx.root, "metadata.name")]);
    }
}

/// A claim template takes the place of a volume that has its name.
fn discard_replaced_volumes<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let claims = items_at(spec, "volumeClaimTemplates");
    let mut names: Vec<&str> = claims.filter_map(|claim| claim.at("metadata.name")?.as_str()).collect();
    names.sort();
    for volume in items_at(spec, "template.spec.volumes") {
        if names.binary_search(&string_at(volume, "name")).is_ok() {
            cx.discard(volume);
        }
    }
}

fn check_service_name<'a>(cx: &mut Context<'a>, name: Node<'a>) {
    if cx.since(33) {
        cx.format(name, formats::dns_label);
    }
}

fn check_claim_template<'a>(cx: &mut Context<'a>, claim: Node<'a>) {
    if cx.since(34) {
        let name = cx.require(claim, "metadata.name", &[]);
        cx.format(name, formats::dns_label);
    }
}

pub(super) static CASES: &[Case] = &[
    good(
        STATEFUL_SET,
        "template: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: ''}}]}}, \
        volumeClaimTemplates: [{metadata: {name: v}, \
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]",
    ),
    good(STATEFUL_SET, "serviceName: A").until(32),
    bad(STATEFUL_SET, "serviceName: A").since(33),
    lacks(
        STATEFUL_SET,
        "volumeClaimTemplates: [{spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]",
    )
    .since(34),
    lacks(STATEFUL_SET, "serviceName: null").until(24),
    good(STATEFUL_SET, "serviceName: null").since(25),
];
