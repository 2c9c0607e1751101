use super::CLAIM;
use crate::rules::prelude::*;
use crate::rules::warnings::millibytes;
use crate::rules::workload::fixtures::STATEFUL_SET;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::FractionalBytes,
    severity: Severity::Warning,
    explanation: "An amount of memory or storage is not a whole number of bytes. The server stores `1.1Gi` as \
        `1181116006400m`, so tools that compare it with your file see a change for ever.",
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
      limits:
        memory: 1.1Gi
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
      limits:
        memory: 1127Mi
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("Container.resources", |cx, resources| {
        for field in ["limits", "requests"] {
            check_memory_and_disk(cx, resources.get(field));
        }
    }),
    on("PodSpec.overhead", |cx, overhead| {
        check_memory_and_disk(cx, Some(overhead))
    }),
    on("PersistentVolumeClaimTemplate", check_claim),
    on("*", check_claims_of_object),
];

const MEBIBYTE: i128 = Quantity::ONE.0 << 20;

fn check_memory_and_disk<'a>(cx: &mut Context<'a>, amounts: Option<Node<'a>>) {
    let Some(amounts) = amounts else { return };
    check_amount(cx, amounts.get("memory"), 22);
    check_amount(cx, amounts.get("ephemeral-storage"), 22);
}

/// The server warns of a StatefulSet's claim templates even in the releases that do not validate them.
fn check_claims_of_object<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    match cx.kind_name() {
        "PersistentVolumeClaim" => check_claim(cx, object),
        "StatefulSet" => {
            for claim in items_at(object, "spec.volumeClaimTemplates") {
                check_claim(cx, claim);
            }
        }
        _ => {}
    }
}

fn check_claim<'a>(cx: &mut Context<'a>, claim: Node<'a>) {
    check_amount(cx, claim.at("spec.resources.requests.storage"), 26);
    check_amount(cx, claim.at("spec.resources.limits.storage"), 26);
}

fn check_amount<'a>(cx: &mut Context<'a>, amount: Option<Node<'a>>, since: u8) {
    let Some(amount) = amount else { return };
    let Some(bytes) = Quantity::of(amount) else { return };
    if bytes.is_whole() || millibytes::is_mistaken(amount) || !cx.warns_of(amount, since) {
        return;
    }
    let remark = super::Remark {
        value: amount.as_str(),
        predicate: "is not a whole number of bytes. Write it without a fraction, in a smaller unit.",
    };
    let mut finding = cx.finding(amount, remark);
    if bytes.0 > MEBIBYTE {
        let rounded_up = format!("{}Mi", bytes.0 / MEBIBYTE + 1);
        finding = finding.with_replacement(amount, &rounded_up, Applicability::Maybe);
    }
    cx.push(finding);
}

pub(super) static CASES: &[Case] = &[
    good(CONTAINER, "resources: {requests: {cpu: 0.1, memory: 1.5Gi}}"),
    bad(CONTAINER, "resources: {requests: {memory: 0.5}}").since(22),
    bad(CONTAINER, "resources: {requests: {ephemeral-storage: 1181116006400m}}").since(22),
    bad(CLAIM, "resources: {requests: {storage: 0.1Gi}}").since(26),
    bad(
        STATEFUL_SET,
        "volumeClaimTemplates: [{metadata: {name: v}, \
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 0.1Gi}}}}]",
    )
    .since(26),
];
