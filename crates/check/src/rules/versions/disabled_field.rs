use manifix_schema::Version;

use crate::hooks::disabled_before;
use crate::rules::pod::spec::containers;
use crate::rules::prelude::*;
use crate::rules::workload::fixtures::DEPLOYMENT;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DisabledField,
    severity: Severity::Warning,
    explanation: "The chosen Kubernetes version knows this field, but its feature gate is off by default, so the \
        server silently drops it.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  hostnameOverride: web.example.com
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
  hostname: web
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
struct Fault {
    chosen: Version,
    /// The first minor release that has the gate on by default, or [`NEVER`].
    enabled_in: u8,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        let field = subject.in_lower_case();
        let Self { chosen, enabled_in } = *self;
        let dropped = format!("{field} is dropped by Kubernetes {chosen}, unless its feature gate is on.");
        match enabled_in {
            NEVER => dropped,
            _ => format!("{dropped} It is on by default from 1.{enabled_in}."),
        }
    }
}

/// The server drops more than the field `image`.
#[derive(Hash)]
struct ImageVolume {
    chosen: Version,
}

impl Violation for ImageVolume {
    fn message(&self, _subject: Subject) -> String {
        format!(
            "Kubernetes {} drops an `image` volume and its mounts, unless its feature gate is on. \
            It is on by default from 1.{IMAGE_VOLUMES_ENABLED_IN}.",
            self.chosen
        )
    }
}

const IMAGE_VOLUMES_ENABLED_IN: u8 = 35;

/// No supported release has the gate on by default.
const NEVER: u8 = u8::MAX;

pub(super) static HOOKS: &[Hook] = &[
    gate::<22>(
        "IngressClassParametersReference.namespace IngressClassParametersReference.scope JobSpec.completionMode \
         JobSpec.suspend NetworkPolicyPort.endPort PodAffinityTerm.namespaceSelector RollingUpdateDaemonSet.maxSurge \
         ServiceSpec.allocateLoadBalancerNodePorts ServiceSpec.internalTrafficPolicy ServiceSpec.loadBalancerClass",
    ),
    gate::<23>("PodSpec.ephemeralContainers StatefulSetSpec.minReadySeconds"),
    gate::<24>("Endpoint.hints PersistentVolumeClaimSpec.dataSourceRef PodSpec.os Probe.grpc"),
    gate::<25>("CronJobSpec.timeZone JSONSchemaProps.x-kubernetes-validations Probe.terminationGracePeriodSeconds"),
    gate::<26>(
        "JobSpec.podFailurePolicy TopologySpreadConstraint.nodeAffinityPolicy \
         TopologySpreadConstraint.nodeTaintsPolicy",
    ),
    gate::<27>(
        "CSIPersistentVolumeSource.nodeExpandSecretRef PodDisruptionBudgetSpec.unhealthyPodEvictionPolicy \
         PodSpec.schedulingGates StatefulSetSpec.ordinals StatefulSetSpec.persistentVolumeClaimRetentionPolicy \
         TopologySpreadConstraint.matchLabelKeys TopologySpreadConstraint.minDomains",
    ),
    gate::<28>("MutatingWebhook.matchConditions ValidatingWebhook.matchConditions"),
    gate::<29>(
        "Container.restartPolicy JobSpec.backoffLimitPerIndex JobSpec.maxFailedIndexes JobSpec.podReplacementPolicy",
    ),
    gate::<30>("LifecycleHandler.sleep"),
    gate::<31>(
        "CustomResourceDefinitionVersion.selectableFields JobSpec.successPolicy PodAffinityTerm.matchLabelKeys \
         PodAffinityTerm.mismatchLabelKeys ServiceSpec.trafficDistribution VolumeMount.recursiveReadOnly",
    ),
    gate::<32>("JobSpec.managedBy"),
    gate::<33>(
        "Container.resizePolicy PodSecurityContext.seLinuxChangePolicy PodSecurityContext.supplementalGroupsPolicy \
         PodSpec.hostUsers SecurityContext.procMount",
    ),
    gate::<34>(
        "EndpointHints.forNodes PersistentVolumeClaimSpec.volumeAttributesClassName \
         PersistentVolumeSpec.volumeAttributesClassName PodSpec.resourceClaims PodSpec.resources \
         ResourceRequirements.claims",
    ),
    gate::<35>(
        "CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds Container.restartPolicyRules EnvVarSource.fileKeyRef \
         HPAScalingRules.tolerance PodSpec.hostnameOverride",
    ),
    disabled_before(IMAGE_VOLUMES_ENABLED_IN, "Volume.image", warn_of_image_volume),
    on("PodSpec", discard_image_volumes),
    gate::<36>(
        "Device.allNodes Device.allowMultipleAllocations Device.bindingConditions Device.bindingFailureConditions \
         Device.bindsToNode Device.consumesCounters Device.nodeName Device.nodeSelector Device.taints \
         DeviceCapacity.requestPolicy DeviceClassSpec.extendedResourceName DeviceConstraint.distinctAttribute \
         DeviceSubRequest.capacity DeviceSubRequest.tolerations ExactDeviceRequest.capacity \
         ExactDeviceRequest.tolerations ResourceSliceSpec.perDeviceNodeSelection ResourceSliceSpec.sharedCounters",
    ),
    gate::<37>(
        "CSIDriverSpec.preventPodSchedulingIfMissing RollingUpdateStatefulSetStrategy.maxUnavailable \
         VolumeProjection.clusterTrustBundle VolumeProjection.podCertificate",
    ),
    gate::<NEVER>(
        "ClusterTrustBundleProjection.user ConfigMapVolumeSource.defaultUser Device.nodeAllocatableResourceMappings \
         Device.nodeAllocatableResources DeviceAttribute.bools DeviceAttribute.ints DeviceAttribute.strings \
         DeviceAttribute.versions DeviceCounterConsumption.compatibilityGroups DeviceSubRequest.derivedAttributes \
         DownwardAPIVolumeFile.user DownwardAPIVolumeSource.defaultUser EmptyDirVolumeSource.mode \
         ExactDeviceRequest.derivedAttributes GRPCAction.mode HTTPGetAction.protocol JobSpec.scheduling \
         KeyToPath.user LeaseSpec.preferredHolder LeaseSpec.strategy Lifecycle.stopSignal \
         NodeSpec.podPreemptionPolicy PodCertificateProjection.user PodSpec.evictionResponders \
         PodSpec.schedulingGroup PodSpec.workloadRef ProjectedVolumeSource.defaultUser \
         ResourceSliceSpec.partitionTypeAttribute ResourceSliceSpec.skipNodeOperations SecretVolumeSource.defaultUser \
         ServiceAccountTokenProjection.user TypedObjectReference.namespace VolumeMount.bindMountOptions",
    ),
];

/// The hook for fields whose feature gate is on by default from 1.`MINOR`.
/// That is a const parameter because a hook is a function pointer, which cannot capture a value.
const fn gate<const MINOR: u8>(fields: &'static str) -> Hook {
    disabled_before(MINOR, fields, |cx, value| warn(cx, value, MINOR))
}

/// Reports the field that has this `value`, which the server drops before 1.`enabled_in`.
pub(crate) fn warn<'a>(cx: &mut Context<'a>, value: Node<'a>, enabled_in: u8) {
    // Nothing is lost with a value that asks for what happens anyway.
    let is_default = value.is_empty() || value.as_str() == Some("Default");
    if is_default || !cx.is_error_free(value) {
        return;
    }
    let chosen = cx.schema.version;
    let key_span = value.key().unwrap_or(value).span();
    cx.push(Finding::new(RULE.id(), value, Fault { chosen, enabled_in }).at(key_span));
}

fn warn_of_image_volume<'a>(cx: &mut Context<'a>, source: Node<'a>) {
    if cx.is_error_free(source) {
        let chosen = cx.schema.version;
        cx.forbid(source, ImageVolume { chosen });
    }
}

/// Each volume that has an `image` goes, whatever else it has, and so does each mount of its name.
fn discard_image_volumes<'a>(cx: &mut Context<'a>, pod: Node<'a>) {
    let has_the_field = cx.since(31);
    if !has_the_field || cx.since(IMAGE_VOLUMES_ENABLED_IN) {
        return;
    }
    let mut names = Vec::new();
    for volume in items_at(pod, "volumes") {
        if volume.get("image").is_some_and(|source| source.value() == Value::Map) {
            names.push(string_at(volume, "name"));
            cx.discard(volume);
        }
    }
    names.sort();
    for mount in containers(pod).flat_map(|container| items_at(container, "volumeMounts")) {
        if names.binary_search(&string_at(mount, "name")).is_ok() {
            cx.discard(mount);
        }
    }
}

/// The mounts of `v` have a bad path, the path of another mount, and no path.
const BAD_IMAGE_MOUNTS: &str = "volumes: [{name: v, image: {}}, {name: w}], containers: [{name: c, image: i, \
    volumeMounts: [{name: v, mountPath: /a, subPath: ../a}, {name: w, mountPath: /a}, {name: v}]}]";

pub(super) static CASES: &[Case] = &[
    bad(POD, "hostUsers: false, hostPID: true").since(25).until(32),
    good(POD, "hostUsers: false").since(33),
    bad(POD, "volumes: [{name: v, image: {pullPolicy: sometimes}}]")
        .since(31)
        .until(34),
    bad(POD, "volumes: [{name: A_, image: {reference: i}}]")
        .since(31)
        .until(34),
    bad(POD, "volumes: [{name: A_, image: {reference: i}}]")
        .reported_as(RuleCode::InvalidVolume)
        .since(35),
    bad(POD, "volumes: [{name: v, image: {}}, {name: v}]")
        .since(31)
        .until(34),
    bad(POD, BAD_IMAGE_MOUNTS).since(31).until(34),
    bad(
        DEPLOYMENT.at("/spec/template/spec"),
        "volumes: [{name: v, image: {}, csi: {driver: a/b}}]",
    )
    .since(31)
    .until(34),
    bad(POD, "volumes: [{name: v, image: {reference: 1}}]")
        .reported_as(RuleCode::WrongType)
        .since(31),
    good(CONTAINER, "securityContext: {procMount: Default}").until(32),
];
