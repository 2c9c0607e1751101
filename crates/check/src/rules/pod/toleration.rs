use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: "invalid-toleration",
    severity: Severity::Error,
    explanation: "A toleration with `Exists` has no `value`, one without a `key` needs `Exists`, and \
        `tolerationSeconds` needs the effect `NoExecute`.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  tolerations:
  - key: gpu
    operator: Exists
    value: a100
  containers:
  - name: web
    image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  tolerations:
  - key: gpu
    operator: Equal
    value: a100
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[on("Toleration", |cx, toleration| {
    let (key, operator) = (given(toleration, "key"), given(toleration, "operator"));
    cx.format(key, formats::qualified_name);
    cx.among(operator, &["Equal", "Exists"]);
    match (text(toleration, "operator"), key) {
        ("Exists", _) => cx.exclude(given(toleration, "value"), "cannot go with the operator `Exists`"),
        ("" | "Equal", None) if cx.is_sound(toleration) => {
            cx.refuse(toleration, "needs a `key`, or `operator: Exists` to match every key")
        }
        _ => _ = cx.format(toleration.get("value"), formats::label_value),
    }
    if text(toleration, "effect") != "NoExecute" && toleration.get("effect").is_none_or(|effect| cx.is_sound(effect)) {
        cx.forbid(toleration.get("tolerationSeconds"), "needs `effect: NoExecute`");
    }
})];

pub(super) static CASES: &[Case] = &[
    good(POD, "tolerations: [{operator: Exists}, {key: a}, {key: b, effect: NoExecute, tolerationSeconds: 0}]"),
    bad(POD, "tolerations: [{effect: NoSchedule}]"),
    bad(POD, "tolerations: [{key: a=b}]"),
    bad(POD, "tolerations: [{key: a, value: b c}]"),
    bad(POD, "tolerations: [{key: a, effect: NoSchedule, tolerationSeconds: 60}]"),
];
