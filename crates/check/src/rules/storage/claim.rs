use super::spec::{check_access_modes, check_class_names};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidClaim,
    severity: Severity::Error,
    explanation: "A PersistentVolumeClaim, or a template of one, needs an access mode and asks for more than zero \
        `storage`. Its data source is another claim, or an object of a named API group.",
    bad: "\
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 0Gi
",
    good: "\
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
",
};

#[derive(Hash)]
struct DataSourcesDiffer;

impl Violation for DataSourcesDiffer {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} must name the same object as `dataSourceRef`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("PersistentVolumeClaim PersistentVolumeClaimTemplate", |cx, claim| {
        _ = cx.require(claim, "spec", &[])
    }),
    on("PersistentVolumeClaimSpec", check_spec),
];

const SNAPSHOT_GROUP: &str = "snapshot.storage.k8s.io";

fn check_spec<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    check_access_modes(cx, spec);
    check_class_names(cx, spec);
    let size = cx.require(spec, "resources.requests.storage", &[]);
    cx.positive(size);
    check_data_sources(cx, spec);
}

fn check_data_sources<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let mut source = spec.get("dataSource");
    let mut reference = if cx.since(24) { spec.get("dataSourceRef") } else { None };
    // From a claim, but not from a template, the server drops a reference to another namespace,
    // and then a lone `dataSource` of a kind that it does not know.
    if cx.kind_name() == "PersistentVolumeClaim" {
        reference = reference.filter(|&reference| non_zero_at(reference, "namespace").is_none());
        if reference.is_none() {
            source = source.filter(|&source| is_claim_or_snapshot(source));
        }
    }

    if let Some(source) = source {
        check_data_source(cx, source);
    }
    if let Some(reference) = reference {
        check_data_source(cx, reference);
    }
    if let (Some(source), Some(reference)) = (source, reference)
        && !is_same_object(source, reference)
    {
        let finding = cx.finding(source, DataSourcesDiffer);
        cx.push(finding.label(reference.primary_span(), "the other one"));
    }
}

fn check_data_source<'a>(cx: &mut Context<'a>, source: Node<'a>) {
    cx.require(source, "kind", &[]);
    cx.require(source, "name", &[]);
    cx.format(non_zero_at(source, "namespace"), formats::dns_label);
    if let Some(group) = non_zero_at(source, "apiGroup") {
        if cx.since(29) {
            cx.format(group, formats::dns_subdomain);
        }
    } else if let Some(kind) = non_zero_at(source, "kind") {
        match kind.as_str() {
            // This is the only kind of the core group that can be a source.
            Some("PersistentVolumeClaim") => {}
            Some("VolumeSnapshot") => _ = cx.require(source, "apiGroup", &[SNAPSHOT_GROUP]),
            _ => _ = cx.require(source, "apiGroup", &[]),
        }
    }
}

fn is_claim_or_snapshot(source: Node) -> bool {
    let group = string_at(source, "apiGroup");
    match string_at(source, "kind") {
        "PersistentVolumeClaim" => group.is_empty(),
        "VolumeSnapshot" => group == SNAPSHOT_GROUP,
        _ => false,
    }
}

fn is_same_object(source: Node, reference: Node) -> bool {
    ["apiGroup", "kind", "name", "namespace"]
        .iter()
        .all(|field| source.get(field).map(Node::value) == reference.get(field).map(Node::value))
}

const CLAIM: Fixture = Fixture(
    "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, \
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[
    lacks(CLAIM, "accessModes: []"),
    lacks(CLAIM, "resources: null"),
    lacks(CLAIM.at(""), "spec: null"),
    bad(CLAIM, "accessModes: [ReadWriteOncePod, ReadOnlyMany]").since(27),
    bad(CLAIM, "accessModes: [ReadWriteOncePod]")
        .reported_as(RuleCode::InvalidEnum)
        .until(26),
    good(CLAIM, "storageClassName: ''"),
    bad(CLAIM, "storageClassName: Fast_SSD"),
    lacks(CLAIM, "dataSource: {kind: PersistentVolumeClaim}"),
    good(CLAIM, "dataSource: {kind: VolumeSnapshot, name: s}"),
    lacks(CLAIM, "dataSourceRef: {kind: VolumeSnapshot, name: s}").since(24),
    bad(
        CLAIM,
        "dataSource: {kind: PersistentVolumeClaim, name: b}, dataSourceRef: {kind: PersistentVolumeClaim, name: c}",
    )
    .since(24),
    lacks(
        POD,
        "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce]}}}}]",
    ),
];
