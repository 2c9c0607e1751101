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

pub(super) static HOOKS: &[Hook] = &[
    on("RuntimeClass.handler", |cx, handler| {
        _ = cx.format(handler, formats::dns_label)
    }),
    on("Overhead.podFixed", |cx, amounts| {
        amounts
            .entries()
            .for_each(|entry| _ = cx.format(entry.key, formats::container_resource));
    }),
    on("Scheduling.nodeSelector", labels::check),
    on("Scheduling.tolerations", |cx, tolerations| {
        let keyed = tolerations.items().map(|it| {
            (
                ["key", "operator", "value", "effect"].map(|field| string_at(it, field)),
                it,
            )
        });
        cx.unique_by(keyed, |_| "This toleration is listed twice.".to_owned());
    }),
];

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
