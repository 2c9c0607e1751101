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

#[derive(Hash)]
pub(crate) enum Fault {
    ValueWithExists,
    NoKey,
    SecondsWithoutNoExecute,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::ValueWithExists => format!("{subject} cannot go with the operator `Exists`."),
            Self::NoKey => format!("{subject} needs a `key`, or `operator: Exists` to match every key."),
            Self::SecondsWithoutNoExecute => format!("{subject} needs `effect: NoExecute`."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("Toleration", check_toleration)];

fn check_toleration<'a>(cx: &mut Context<'a>, toleration: Node<'a>) {
    let key = non_zero_at(toleration, "key");
    cx.format(key, formats::qualified_name);
    cx.one_of(non_zero_at(toleration, "operator"), &["Equal", "Exists"]);
    match string_at(toleration, "operator") {
        "Exists" => cx.exclude(non_zero_at(toleration, "value"), Fault::ValueWithExists),
        "" | "Equal" if key.is_none() && cx.is_error_free(toleration) => cx.report(toleration, Fault::NoKey),
        _ => _ = cx.format(toleration.get("value"), formats::label_value),
    }

    // An effect with an error may be a typo of `NoExecute`.
    let effect = toleration.get("effect");
    let may_be_no_execute =
        effect.is_some_and(|effect| effect.as_str() == Some("NoExecute") || !cx.is_error_free(effect));
    if !may_be_no_execute {
        cx.forbid(toleration.get("tolerationSeconds"), Fault::SecondsWithoutNoExecute);
    }
}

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
