use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidTemplateMetadata,
    severity: Severity::Error,
    explanation: "The template of an ephemeral volume's claim may have `labels` and `annotations`, and no other \
        metadata. The claim is named after the Pod and the volume.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  volumes:
  - name: scratch
    ephemeral:
      volumeClaimTemplate:
        metadata: {name: scratch}
        spec:
          accessModes: [ReadWriteOnce]
          resources: {requests: {storage: 1Gi}}
  containers:
  - name: web
    image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  volumes:
  - name: scratch
    ephemeral:
      volumeClaimTemplate:
        spec:
          accessModes: [ReadWriteOnce]
          resources: {requests: {storage: 1Gi}}
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[on(
    "PersistentVolumeClaimTemplate.metadata ResourceClaimTemplateSpec.metadata",
    |cx, metadata| {
        for entry in metadata
            .entries()
            .filter(|entry| !matches!(entry.name(), "labels" | "annotations"))
        {
            cx.exclude_interim(
                non_zero_at(metadata, entry.name()),
                "cannot be set in the template of a claim",
            );
        }
    },
)];

pub(super) static CASES: &[Case] = &[good(
    POD,
    "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {metadata: {labels: {a: b}, creationTimestamp: null}, \
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]",
)];
