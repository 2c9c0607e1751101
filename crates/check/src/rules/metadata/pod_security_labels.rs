use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidPodSecurityLabel,
    severity: Severity::Error,
    explanation: "Pod Security admission, which is on by default, refuses a Namespace whose \
        `pod-security.kubernetes.io/` labels it cannot read.",
    bad: "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    pod-security.kubernetes.io/enforce-version: \"1.30\"
",
    good: "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    pod-security.kubernetes.io/enforce-version: v1.30
",
};

pub(super) static HOOKS: &[Hook] = &[on("Namespace.metadata", check_labels)];

fn check_labels<'a>(cx: &mut Context<'a>, metadata: Node<'a>) {
    if !cx.since(23) {
        return;
    }
    for label in entries_at(metadata, "labels") {
        match label.name().strip_prefix("pod-security.kubernetes.io/") {
            Some("enforce" | "audit" | "warn") => cx.one_of(label.value, &["privileged", "baseline", "restricted"]),
            Some("enforce-version" | "audit-version" | "warn-version") => _ = cx.format(label.value, policy_version),
            _ => {}
        }
    }
}

fn policy_version(text: &str) -> formats::FormatResult {
    let is_minor = |minor: &str| formats::is_digits(minor) && (minor == "0" || !minor.starts_with('0'));
    let is_valid = text == "latest" || text.strip_prefix("v1.").is_some_and(is_minor);
    formats::demand(is_valid, "must be `latest` or a version such as `v1.30`")
}

const LABELS: Fixture = Fixture(
    "{apiVersion: v1, kind: Namespace, metadata: {name: a, labels: {}}}",
    "/metadata/labels",
);

pub(super) static CASES: &[Case] = &[
    good(
        LABELS,
        "pod-security.kubernetes.io/warn: baseline, pod-security.kubernetes.io/warn-version: latest",
    ),
    bad(LABELS, "pod-security.kubernetes.io/enforce: strict")
        .reported_as(RuleCode::InvalidEnum)
        .since(23),
];
