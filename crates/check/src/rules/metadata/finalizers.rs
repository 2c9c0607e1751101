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

#[derive(Hash)]
struct OrphanWithForegroundDeletion;

impl Violation for OrphanWithForegroundDeletion {
    fn message(&self, _subject: Subject) -> String {
        "`orphan` keeps the dependents that `foregroundDeletion` deletes. Use one of them.".into()
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("*", check_finalizers),
    on("NamespaceSpec.finalizers[]", |cx, finalizer| {
        _ = cx.format(finalizer, name_with_domain)
    }),
];

/// The built-in groups that, like custom resources, take a finalizer without a domain.
const LENIENT_GROUPS: &[&str] = &[
    "admissionregistration",
    "apiextensions",
    "apiregistration",
    "coordination",
    "node",
    "policy",
];

fn check_finalizers<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    if !is_stored(cx) {
        return;
    }
    let format = if needs_domain(cx) {
        name_with_domain
    } else {
        formats::qualified_name
    };
    let mut finalizers = items_at(object, "metadata.finalizers");
    for finalizer in finalizers.clone() {
        cx.format(finalizer, format);
    }
    if let Some(orphan) = finalizers.find(|finalizer| finalizer.as_str() == Some("orphan"))
        && list_contains(object, "metadata.finalizers", "foregroundDeletion")
    {
        cx.report(orphan, OrphanWithForegroundDeletion);
    }
}

/// Whether the finalizers of an object of this kind need a domain.
fn needs_domain(cx: &Context) -> bool {
    let Some(kind) = cx.kind else { return false };
    let is_core_event = kind.name == "Event" && kind.group().is_empty();
    let is_in_lenient_group = LENIENT_GROUPS.contains(&kind.group().trim_end_matches(".k8s.io"));
    !is_core_event && !is_in_lenient_group
}

fn name_with_domain(name: &str) -> formats::FormatResult {
    formats::qualified_name(name)?;
    formats::demand(!lacks_domain(name), "needs a domain in front, such as `example.com/`")
}

/// Whether the finalizer has no domain, though it is not one of Kubernetes' own.
pub(crate) fn lacks_domain(name: &str) -> bool {
    !name.contains('/') && !matches!(name, "kubernetes" | "orphan" | "foregroundDeletion")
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
