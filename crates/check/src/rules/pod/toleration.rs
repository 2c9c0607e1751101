use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidToleration,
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
    let (key, operator) = (non_zero_at(toleration, "key"), non_zero_at(toleration, "operator"));
    cx.format(key, formats::qualified_name);
    cx.one_of(operator, &["Equal", "Exists"]);
    match (string_at(toleration, "operator"), key) {
        ("Exists", _) => cx.exclude_interim(non_zero_at(toleration, "value"), "cannot go with the operator `Exists`"),
        ("" | "Equal", None) if cx.is_error_free(toleration) => {
            cx.refuse(toleration, "needs a `key`, or `operator: Exists` to match every key")
        }
        _ => _ = cx.format(toleration.get("value"), formats::label_value),
    }
    if string_at(toleration, "effect") != "NoExecute"
        && toleration.get("effect").is_none_or(|effect| cx.is_error_free(effect))
    {
        cx.forbid_interim(toleration.get("tolerationSeconds"), "needs `effect: NoExecute`");
    }
})];

pub(super) static CASES: &[Case] = &[
    good(
        POD,
        "tolerations: [{operator: Exists}, {key: a}, {key: b, effect: NoExecute, tolerationSeconds: 0}]",
    ),
    bad(POD, "tolerations: [{effect: NoSchedule}]"),
    bad(POD, "tolerations: [{key: a=b}]"),
    bad(POD, "tolerations: [{key: a, value: b c}]"),
    bad(
        POD,
        "tolerations: [{key: a, effect: NoSchedule, tolerationSeconds: 60}]",
    ),
];
