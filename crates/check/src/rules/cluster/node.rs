use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidNode,
    severity: Severity::Error,
    explanation: "A Node's taints are written like labels, and no two share a key and an effect. Its `podCIDRs` are \
        ranges of addresses.",
    bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  taints:
  - {key: gpu=a100, effect: NoSchedule}
",
    good: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  taints:
  - {key: gpu, value: a100, effect: NoSchedule}
",
};

#[derive(Hash)]
struct TaintTwice<'a> {
    key: &'a str,
}

impl Violation for TaintTwice<'_> {
    fn message(&self, _subject: Subject) -> String {
        format!("The taint {} has this effect twice.", backticked(self.key))
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("NodeSpec.taints", check_taints),
    on("NodeSpec.podCIDR NodeSpec.podCIDRs[]", |cx, range| {
        cx.format(range, formats::cidr);
    }),
];

fn check_taints<'a>(cx: &mut Context<'a>, taints: Node<'a>) {
    for taint in taints.items() {
        cx.format(non_zero_at(taint, "key"), formats::qualified_name);
        cx.format(taint.get("value"), formats::label_value);
    }
    let keyed = taints.items().map(|taint| {
        let key_and_effect = (string_at(taint, "key"), string_at(taint, "effect"));
        (key_and_effect, taint)
    });
    cx.unique_by(keyed, |&(key, _)| TaintTwice { key });
}

const NODE: Fixture = Fixture("{apiVersion: v1, kind: Node, metadata: {name: a}, spec: {}}", "/spec");

pub(super) static CASES: &[Case] = &[
    bad(
        NODE,
        "taints: [{key: a, effect: NoExecute}, {key: a, value: b, effect: NoExecute}]",
    ),
    bad(NODE, "podCIDR: 10.0.0.0"),
];
