//! Where the API server's behaviour departs from what its Go types declare. The server decides.

use std::ops::RangeInclusive;

use manifix_schema::Version;

use super::go::Markers;

/// Fields, as `Type.field` or `group/version.Type.field`, and the minor releases in which the fact holds.
type Facts = &'static [(&'static str, RangeInclusive<u8>)];

const ALWAYS: RangeInclusive<u8> = 0..=u8::MAX;

/// Declared optional, but refused when absent.
const REQUIRED: Facts = &[("Container.image", ALWAYS)];

/// Declared required, but defaulted, never asked for, or asked for only where a rule says so.
const OPTIONAL: Facts = &[
    ("CSINodeSpec.drivers", ALWAYS),
    ("ControllerRevision.revision", ALWAYS),
    ("Counter.value", ALWAYS),
    ("DeviceCapacity.value", ALWAYS),
    ("EndpointSlice.endpoints", ALWAYS),
    ("ForZone.name", ALWAYS),
    ("GRPCAction.service", ALWAYS),
    ("HTTPHeader.value", ALWAYS),
    ("HostAlias.ip", ALWAYS),
    ("ISCSIPersistentVolumeSource.lun", ALWAYS),
    ("ISCSIVolumeSource.lun", ALWAYS),
    ("LimitRangeSpec.limits", ALWAYS),
    ("ObjectMetricSource.targetValue", ALWAYS),
    ("OwnerReference.apiVersion", ALWAYS),
    ("OwnerReference.kind", ALWAYS),
    ("OwnerReference.name", ALWAYS),
    ("OwnerReference.uid", ALWAYS),
    ("PodFailurePolicy.rules", ALWAYS),
    ("PodFailurePolicyOnPodConditionsPattern.status", ALWAYS),
    ("PodFailurePolicyRule.onPodConditions", ALWAYS),
    ("PreferredSchedulingTerm.preference", ALWAYS),
    ("PriorityClass.value", ALWAYS),
    ("ProjectedVolumeSource.sources", ALWAYS),
    ("ReplicationControllerSpec.selector", ALWAYS),
    ("ResourcePool.generation", ALWAYS),
    ("RoleRef.apiGroup", ALWAYS),
    ("ScaleIOPersistentVolumeSource.secretRef", ALWAYS),
    ("ScaleIOVolumeSource.secretRef", ALWAYS),
    ("SleepAction.seconds", ALWAYS),
    ("StatefulSetSpec.serviceName", ALWAYS),
    ("Sysctl.value", ALWAYS),
    ("TokenRequest.audience", ALWAYS),
];

/// Decoded on creation, but then reset or never validated.
const UNVALIDATED: Facts = &[
    ("JobTemplateSpec.metadata", ALWAYS),
    ("MetricIdentifier.selector", ALWAYS),
    ("NodeSpec.configSource", 22..=u8::MAX),
    ("ResourceAttributes.fieldSelector", ALWAYS),
    ("ResourceAttributes.labelSelector", ALWAYS),
    ("SelfSubjectReview.metadata", ALWAYS),
    ("SelfSubjectRulesReview.metadata", ALWAYS),
    ("TokenReview.metadata", ALWAYS),
    ("TopologySpreadConstraint.labelSelector", 0..=26),
    ("ObjectMeta.managedFields", ALWAYS),
    ("PersistentVolumeClaimSpec.dataSource", ALWAYS),
    ("PersistentVolumeSpec.claimRef", ALWAYS),
    ("StatefulSetSpec.volumeClaimTemplates", 0..=33),
];

/// String types whose constants are only the well-known values.
const OPEN_ENUMS: &[&str] = &[
    "ContainerRestartPolicy",
    "CoordinatedLeaseStrategy",
    "FinalizerName",
    "LimitType",
    "NodeAddressType",
    "ResourceName",
    "SecretType",
    "StorageMedium",
];

fn is_listed(facts: Facts, owner: &str, field: &str, version: Version) -> bool {
    let path = format!("{owner}.{field}");
    facts.iter().any(|(name, releases)| {
        let names_field = path == *name || path.ends_with(&format!(".{name}"));
        names_field && releases.contains(&version.minor())
    })
}

/// `None` where the declaration is right.
pub(super) fn is_required(owner: &str, field: &str, version: Version) -> Option<bool> {
    if is_listed(REQUIRED, owner, field, version) {
        Some(true)
    } else if is_listed(OPTIONAL, owner, field, version) {
        Some(false)
    } else {
        None
    }
}

pub(super) fn is_unvalidated(owner: &str, field: &str, version: Version) -> bool {
    (field == "status" && !owner.contains("Condition")) || is_listed(UNVALIDATED, owner, field, version)
}

pub(super) fn is_closed_enum(name: &str) -> bool {
    !OPEN_ENUMS.contains(&name) && !name.ends_with("ConditionType")
}

/// Whether the type is a kind with an endpoint of its own.
pub(super) fn is_resource(api_version: &str, name: &str, markers: &Markers) -> bool {
    let has_client = markers.has("genclient") && !markers.has("genclient:noVerbs");
    (has_client && !api_version.starts_with("imagepolicy")) || (api_version, name) == ("v1", "Binding")
}

/// Beta APIs that arrived after 1.23 are off by default. One was let through, so that flow control kept working.
pub(super) fn is_on_by_default(api_version: &str, first_release: Version) -> bool {
    let is_old_beta = first_release.minor() <= 23 || api_version == "flowcontrol.apiserver.k8s.io/v1beta3";
    !api_version.contains("alpha") && (!api_version.contains("beta") || is_old_beta)
}
