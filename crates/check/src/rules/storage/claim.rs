use super::check_access_and_class;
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

pub(super) static HOOKS: &[Hook] = &[
    on("PersistentVolumeClaim PersistentVolumeClaimTemplate", |cx, claim| {
        _ = cx.require(claim, "spec", &[])
    }),
    on("PersistentVolumeClaimSpec", |cx, spec| {
        check_access_and_class(cx, spec);
        let size = cx.require(spec, "resources.requests.storage", &[]);
        cx.positive(size);
        check_sources(cx, spec);
    }),
];

fn check_sources<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let is_template = cx.kind_name() != "PersistentVolumeClaim";
    // A claim itself drops a reference to another namespace, and a lone `dataSource` of a kind that it does not know.
    let is_local = |reference: Node| non_zero_at(reference, "namespace").is_none();
    let reference = spec
        .get("dataSourceRef")
        .filter(|&it| cx.since(24) && (is_template || is_local(it)));
    let source = spec
        .get("dataSource")
        .filter(|&it| is_template || reference.is_some() || is_claim_or_snapshot(it));
    for source in source.into_iter().chain(reference) {
        cx.require(source, "kind", &[]);
        cx.require(source, "name", &[]);
        cx.format(non_zero_at(source, "namespace"), formats::dns_label);
        match (non_zero_at(source, "apiGroup"), non_zero_at(source, "kind")) {
            (Some(group), _) if cx.since(29) => _ = cx.format(group, formats::dns_subdomain),
            (None, Some(kind)) if kind.as_str() != Some("PersistentVolumeClaim") => {
                let group = (kind.as_str() == Some("VolumeSnapshot")).then_some("snapshot.storage.k8s.io");
                cx.require(source, "apiGroup", group.as_slice());
            }
            _ => {}
        }
    }
    if let (Some(source), Some(reference)) = (source, reference)
        && ["apiGroup", "kind", "name", "namespace"]
            .iter()
            .any(|field| source.get(field).map(Node::value) != reference.get(field).map(Node::value))
    {
        cx.push(
            cx.fault(source, "must name the same object as `dataSourceRef`")
                .label(reference.headline(), "the other one"),
        );
    }
}

fn is_claim_or_snapshot(source: Node) -> bool {
    let kind = (string_at(source, "apiGroup"), string_at(source, "kind"));
    matches!(
        kind,
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    )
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
