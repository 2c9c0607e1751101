use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::Millibytes,
    severity: Severity::Warning,
    explanation: "On memory or storage, the suffix `m` means thousandths of a byte. Mebibytes are `Mi`, and \
        megabytes `M`.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    resources:
      requests:
        memory: 128m
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    resources:
      requests:
        memory: 128Mi
",
};

#[derive(Hash)]
struct Fault<'a> {
    /// The amount without its `m`.
    number: &'a str,
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        let number = self.number;
        let written = backticked(&format!("{number}m"));
        let mebibytes = backticked(&format!("{number}Mi"));
        format!("{written} is {number} thousandths of a byte. Mebibytes are {mebibytes}.")
    }
}

/// A thousand bytes. From there on an amount passes, because the server itself writes `1.1Gi` as `1181116006400m`.
const MIN_PLAUSIBLE_BYTES: Quantity = Quantity(1000 * Quantity::ONE.0);

pub(super) static HOOKS: &[Hook] = &[
    on(
        "ResourceRequirements.limits ResourceRequirements.requests VolumeResourceRequirements.requests \
        PersistentVolumeSpec.capacity ResourceQuotaSpec.hard LimitRangeItem.default LimitRangeItem.defaultRequest \
        LimitRangeItem.max LimitRangeItem.min Overhead.podFixed",
        check_resource_list,
    ),
    on("EmptyDirVolumeSource.sizeLimit", check_amount),
];

fn check_resource_list<'a>(cx: &mut Context<'a>, resources: Node<'a>) {
    for resource in resources.entries() {
        if is_counted_in_bytes(resource.name()) {
            check_amount(cx, resource.value);
        }
    }
}

/// Such as `memory`, `ephemeral-storage` or, in a quota, `limits.memory`.
fn is_counted_in_bytes(resource: &str) -> bool {
    resource.ends_with("storage") || resource == "memory" || resource.ends_with(".memory")
}

fn check_amount<'a>(cx: &mut Context<'a>, amount: Node<'a>) {
    if !is_mistaken(amount) {
        return;
    }
    let number = amount.as_str().unwrap_or_default().trim_end_matches('m');
    let finding = Finding::on_span(RULE.id(), amount.primary_span(), Fault { number });
    cx.push(finding.with_replacement(amount, &format!("{number}Mi"), Applicability::Sure));
}

/// Whether an amount of bytes has the suffix `m`, and is too small to be meant so.
pub(crate) fn is_mistaken(amount: Node) -> bool {
    let has_suffix = amount.as_str().is_some_and(|written| written.ends_with('m'));
    has_suffix && Quantity::of(amount).is_some_and(|bytes| Quantity::ZERO < bytes && bytes < MIN_PLAUSIBLE_BYTES)
}

pub(super) static CASES: &[Case] = &[
    good(CONTAINER, "resources: {requests: {cpu: 100m, memory: 1181116006000m}}"),
    bad(CONTAINER, "resources: {limits: {ephemeral-storage: 500m}}"),
    bad(POD, "volumes: [{name: v, emptyDir: {sizeLimit: 64m}}]"),
];
