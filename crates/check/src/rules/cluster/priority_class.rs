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

/// The server's limit on a class that is not built in. A higher value is an error.
const MAX_USER_PRIORITY: i64 = 1_000_000_000;

#[derive(Hash)]
enum Fault {
    ReservedName,
    DiffersFromBuiltIn { value: i64 },
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::ReservedName => format!("{subject} cannot start with `system-`, which is reserved."),
            Self::DiffersFromBuiltIn { value } => {
                format!("Kubernetes' own class of this name has the value {value}, and is not the default.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("PriorityClass", check_class)];

fn check_class<'a>(cx: &mut Context<'a>, class: Node<'a>) {
    match string_at(class, "metadata.name") {
        "system-cluster-critical" => check_built_in(cx, class, 2_000_000_000),
        "system-node-critical" => check_built_in(cx, class, 2_000_001_000),
        name if name.starts_with("system-") => {
            cx.report(class.at("metadata.name").unwrap_or(class), Fault::ReservedName)
        }
        _ => cx.range(class.get("value"), ..=MAX_USER_PRIORITY),
    }
}

/// A class with the name of a built-in one must have its `value`, and must not be the default.
fn check_built_in<'a>(cx: &mut Context<'a>, class: Node<'a>, value: i64) {
    let written = class.get("value");
    if written.and_then(Node::as_int) != Some(value) || is_true(class, "globalDefault") {
        let span = written.unwrap_or(class).primary_span();
        cx.push(Finding::on_span(RULE.id(), span, Fault::DiffersFromBuiltIn { value }));
    }
}

const CLASS: Fixture = Fixture(
    "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}}",
    "",
);

pub(super) static CASES: &[Case] = &[
    good(CLASS, "value: -10"),
    bad(CLASS, "metadata: {name: system-mine}, value: 1"),
    bad(CLASS, "metadata: {name: system-node-critical}, value: 1"),
];
