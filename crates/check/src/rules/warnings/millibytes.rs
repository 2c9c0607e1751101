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

/// The server itself writes `1.1Gi` as `1181116006400m`, so a large amount is no slip.
const SUSPICIOUS_BELOW: Quantity = Quantity(1000 * Quantity::ONE.0);

pub(super) static HOOKS: &[Hook] = &[
    on(
        "ResourceRequirements.limits ResourceRequirements.requests VolumeResourceRequirements.requests \
        PersistentVolumeSpec.capacity ResourceQuotaSpec.hard LimitRangeItem.default LimitRangeItem.defaultRequest \
        LimitRangeItem.max LimitRangeItem.min Overhead.podFixed",
        |cx, amounts| {
            let is_in_bytes = |name: &str| name.ends_with("storage") || name.rsplit('.').next() == Some("memory");
            amounts
                .entries()
                .filter(|entry| is_in_bytes(entry.name()))
                .for_each(|entry| check(cx, entry.value));
        },
    ),
    on("EmptyDirVolumeSource.sizeLimit", check),
];

fn check<'a>(cx: &mut Context<'a>, amount: Node<'a>) {
    let Some(written) = amount.as_str() else { return };
    let Some(number) = written.strip_suffix('m') else {
        return;
    };
    if Quantity::of(amount).is_some_and(|bytes| Quantity::ZERO < bytes && bytes < SUSPICIOUS_BELOW) {
        let meant = format!("{number}Mi");
        let message = format!(
            "{} is {number} thousandths of a byte. Mebibytes are {}.",
            backticked(written),
            backticked(&meant)
        );
        cx.push(Finding::on_span(RULE.id(), amount.headline(), message).with_replacement(amount, &meant, true));
    }
}

pub(super) static CASES: &[Case] = &[
    good(CONTAINER, "resources: {requests: {cpu: 100m, memory: 1181116006400m}}"),
    bad(CONTAINER, "resources: {limits: {ephemeral-storage: 500m}}"),
    bad(POD, "volumes: [{name: v, emptyDir: {sizeLimit: 64m}}]"),
];
