use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidEnvSource,
    severity: Severity::Error,
    explanation: "An environment variable has either a `value` or a `valueFrom` with one source, and each item of \
        `envFrom` has one source.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    env:
    - name: NODE
      value: unknown
      valueFrom:
        fieldRef: {fieldPath: spec.nodeName}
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
    env:
    - name: NODE
      valueFrom:
        fieldRef: {fieldPath: spec.nodeName}
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("EnvVar", |cx, variable| {
        _ = cx.at_most_one(variable, &["value", "valueFrom"])
    }),
    on("EnvVarSource", check_value_source),
    on("EnvFromSource", |cx, source| {
        _ = cx.exactly_one(source, &["configMapRef", "secretRef"])
    }),
    on("FileKeySelector.path", |cx, path| {
        _ = cx.format(path, formats::without_backsteps)
    }),
];

fn check_value_source<'a>(cx: &mut Context<'a>, source: Node<'a>) {
    let fields: &[&str] = if cx.since(35) {
        &[
            "configMapKeyRef",
            "secretKeyRef",
            "fieldRef",
            "resourceFieldRef",
            "fileKeyRef",
        ]
    } else {
        &["configMapKeyRef", "secretKeyRef", "fieldRef", "resourceFieldRef"]
    };
    cx.exactly_one(source, fields);
}

pub(super) static CASES: &[Case] = &[
    good(
        CONTAINER,
        "env: [{name: A, value: '', valueFrom: {secretKeyRef: {name: s, key: k}}}]",
    ),
    bad(CONTAINER, "env: [{name: A, valueFrom: {}}]"),
    bad(CONTAINER, "envFrom: [{configMapRef: {name: a}, secretRef: {name: b}}]"),
    bad(CONTAINER, "envFrom: [{prefix: A}]"),
];
