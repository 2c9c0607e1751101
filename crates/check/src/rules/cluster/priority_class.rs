use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidPriorityClass,
    severity: Severity::Error,
    explanation: "A PriorityClass has a `value` of at most one billion. Higher values, and names that start with \
        `system-`, are Kubernetes' own.",
    bad: "\
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: urgent
value: 2000000000
",
    good: "\
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: urgent
value: 1000000
",
};

pub(super) static HOOKS: &[Hook] = &[on("PriorityClass", |cx, class| {
    let own_value = match string_at(class, "metadata.name") {
        "system-cluster-critical" => 2_000_000_000,
        "system-node-critical" => 2_000_001_000,
        name if name.starts_with("system-") => {
            return cx.refuse(
                class.at("metadata.name").unwrap_or(class),
                "cannot start with `system-`, which is reserved",
            );
        }
        _ => return cx.range(class.get("value"), ..=1_000_000_000),
    };
    if class.get("value").and_then(Node::as_int) != Some(own_value) || is_true(class, "globalDefault") {
        let message = format!("Kubernetes' own class of this name has the value {own_value}, and is not the default.");
        cx.say(class.get("value").unwrap_or(class), message);
    }
})];

const CLASS: Fixture = Fixture(
    "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}}",
    "",
);

pub(super) static CASES: &[Case] = &[
    good(CLASS, "value: -10"),
    bad(CLASS, "metadata: {name: system-mine}, value: 1"),
    bad(CLASS, "metadata: {name: system-node-critical}, value: 1"),
];
