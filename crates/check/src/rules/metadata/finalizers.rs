use super::{METADATA, is_stored};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidFinalizer,
    severity: Severity::Error,
    explanation: "A finalizer is named like a label's key. On most built-in kinds it needs a domain, unless it is \
        one of Kubernetes' own.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  finalizers:
  - cleanup
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  finalizers:
  - example.com/cleanup
",
};

/// The built-in groups that, like custom resources, take a finalizer without a domain.
const LENIENT_GROUPS: &[&str] = &[
    "admissionregistration",
    "apiextensions",
    "apiregistration",
    "coordination",
    "node",
    "policy",
];

pub(super) static HOOKS: &[Hook] = &[
    on("*", |cx, object| {
        if !is_stored(cx) {
            return;
        }
        let is_strict = cx.kind.is_some_and(|kind| {
            let is_old_event = kind.name == "Event" && kind.group().is_empty();
            !(is_old_event || LENIENT_GROUPS.contains(&kind.group().trim_end_matches(".k8s.io")))
        });
        let finalizers = items_at(object, "metadata.finalizers");
        for finalizer in finalizers.clone() {
            cx.format(
                finalizer,
                if is_strict {
                    with_domain
                } else {
                    formats::qualified_name
                },
            );
        }
        let find = |name| finalizers.clone().find(|finalizer| finalizer.as_str() == Some(name));
        if let (Some(orphan), Some(_)) = (find("orphan"), find("foregroundDeletion")) {
            cx.say(
                orphan,
                "`orphan` keeps the dependents that `foregroundDeletion` deletes. Use one of them.",
            );
        }
    }),
    on("NamespaceSpec.finalizers[]", |cx, finalizer| {
        _ = cx.format(finalizer, with_domain)
    }),
];

fn with_domain(name: &str) -> formats::Verdict {
    formats::qualified_name(name)?;
    let is_standard = matches!(name, "kubernetes" | "orphan" | "foregroundDeletion");
    formats::demand(
        is_standard || name.contains('/'),
        "needs a domain in front, such as `example.com/`",
    )
}

pub(super) static CASES: &[Case] = &[
    good(METADATA, "finalizers: [orphan, kubernetes]"),
    bad(METADATA, "finalizers: [orphan, foregroundDeletion]"),
    bad(METADATA.at(""), "kind: Namespace, spec: {finalizers: [mine]}"),
    good(
        METADATA.at(""),
        "apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {finalizers: [mine]}",
    ),
    bad(METADATA.at(""), "kind: Event, metadata: {finalizers: [mine]}").reported_as(RuleCode::NotChecked),
];
