use crate::rules::metadata::labels;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidRuntimeClass,
    severity: Severity::Error,
    explanation: "A RuntimeClass has a `handler` that is a DNS label, an overhead of resources that a container could \
        ask for, and no toleration twice.",
    bad: "\
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: sandbox
handler: io.containerd.runsc.v1
",
    good: "\
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: sandbox
handler: runsc
",
};

#[derive(Hash)]
struct TolerationTwice;

impl Violation for TolerationTwice {
    fn message(&self, _subject: Subject) -> String {
        "This toleration is listed twice.".into()
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("RuntimeClass.handler", |cx, handler| {
        cx.format(handler, formats::dns_label);
    }),
    on("Overhead.podFixed", check_overhead),
    on("Scheduling.nodeSelector", labels::check),
    on("Scheduling.tolerations", check_tolerations),
];

fn check_overhead<'a>(cx: &mut Context<'a>, amounts: Node<'a>) {
    for amount in amounts.entries() {
        cx.format(amount.key, formats::container_resource);
    }
}

fn check_tolerations<'a>(cx: &mut Context<'a>, tolerations: Node<'a>) {
    let keyed = tolerations.items().map(|toleration| {
        let identity = ["key", "operator", "value", "effect"].map(|field| string_at(toleration, field));
        (identity, toleration)
    });
    cx.unique_by(keyed, |_| TolerationTwice);
}

const CLASS: Fixture = Fixture(
    "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: a}, handler: h}",
    "",
);

pub(super) static CASES: &[Case] = &[
    bad(CLASS, "overhead: {podFixed: {ram: 1Gi}}"),
    bad(CLASS, "overhead: {podFixed: {cpu: -1}}").reported_as(RuleCode::InvalidResourceAmount),
    bad(CLASS, "scheduling: {nodeSelector: {a b: c}}"),
    bad(CLASS, "scheduling: {tolerations: [{key: a}, {key: a}]}"),
];
