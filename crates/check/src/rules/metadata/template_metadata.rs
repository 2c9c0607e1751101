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

#[derive(Hash)]
struct SetInTemplate;

impl Violation for SetInTemplate {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} cannot be set in the template of a claim.")
    }
}

pub(super) static HOOKS: &[Hook] = &[on(
    "PersistentVolumeClaimTemplate.metadata ResourceClaimTemplateSpec.metadata",
    check_metadata,
)];

fn check_metadata<'a>(cx: &mut Context<'a>, metadata: Node<'a>) {
    for entry in metadata.entries() {
        let field = entry.name();
        if !matches!(field, "labels" | "annotations") {
            cx.exclude(non_zero_at(metadata, field), SetInTemplate);
        }
    }
}

pub(super) static CASES: &[Case] = &[good(
    POD,
    "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {metadata: {labels: {a: b}, creationTimestamp: null}, \
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]",
)];
