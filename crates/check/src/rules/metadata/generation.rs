use super::METADATA;
use crate::rules::prelude::*;
use crate::rules::workload::fixtures::DEPLOYMENT;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidGeneration,
    severity: Severity::Error,
    explanation: "`metadata.generation` is negative. The server counts generations itself, so leave the field \
        out.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  generation: -1
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
",
};

pub(super) static HOOKS: &[Hook] = &[on("*", check_generation)];

/// The kinds that keep the generation that they are created with. The server gives any other the generation 1.
const UNCOUNTED_KINDS: &str = "APIService CSIDriver CSIStorageCapacity CertificateSigningRequest ClusterRole \
    ClusterRoleBinding ConfigMap ControllerRevision Endpoints Lease LimitRange Namespace Node PersistentVolume \
    PersistentVolumeClaim ResourceClaim ResourceClaimTemplate ResourceQuota Role RoleBinding RuntimeClass Secret \
    Service ServiceAccount ServiceCIDR StorageClass VolumeAttributesClass";

fn check_generation<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    let Some(generation) = object.at("metadata.generation") else {
        return;
    };
    let is_kept = match cx.kind_name() {
        "Job" | "PodTemplate" => !cx.since(22),
        "Pod" => !cx.since(33),
        "HorizontalPodAutoscaler" => !cx.since(37),
        kind => UNCOUNTED_KINDS.split(' ').any(|uncounted| uncounted == kind),
    };
    if is_kept {
        cx.range(generation, 0..);
    }
}

pub(super) static CASES: &[Case] = &[
    good(METADATA, "generation: 0"),
    good(DEPLOYMENT.at("/metadata"), "generation: -1"),
    bad(POD.at("/metadata"), "generation: -1").until(32),
    good(POD.at("/metadata"), "generation: -1").since(33),
];
