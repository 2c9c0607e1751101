use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidNode,
    severity: Severity::Error,
    explanation: "A Node's taints are written like labels, and no two share a key and an effect. Its `podCIDRs` are \
        ranges of addresses, one for each IP family.",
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

pub(super) static HOOKS: &[Hook] = &[on("NodeSpec.taints", check_taints), on("NodeSpec", check_pod_ranges)];

/// The ranges that the server keeps. It drops `podCIDRs` if that does not start with the `podCIDR`.
pub(crate) fn pod_ranges(spec: Node<'_>) -> Vec<Node<'_>> {
    let listed: Vec<_> = items_at(spec, "podCIDRs").collect();
    match non_zero_at(spec, "podCIDR") {
        Some(single) if listed.first().map(|first| first.value()) != Some(single.value()) => vec![single],
        _ => listed,
    }
}

fn check_pod_ranges<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let mut families = Vec::new();
    for range in pod_ranges(spec) {
        cx.format(range, cx.cidr_format());
        let Some((address, _)) = range.as_str().and_then(formats::parse_cidr) else {
            continue;
        };
        if families.contains(&address.is_ipv4()) {
            cx.format(range, |_| {
                formats::demand(false, "is the second range of its IP family")
            });
        } else {
            families.push(address.is_ipv4());
        }
    }
}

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
    bad(NODE, "podCIDRs: [10.0.0.0/24, 10.0.1.0/24]"),
    good(NODE, "podCIDRs: [10.0.0.0/24, 'fd00::/64']"),
    good(NODE, "podCIDR: 10.0.0.0/24, podCIDRs: [a]"),
];
