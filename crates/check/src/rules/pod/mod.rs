//! Rules for a Pod spec, in a Pod or in the template of a workload.

mod admission;
mod affinity;
pub(super) mod annotation;
pub(super) mod container;
mod container_port;
mod container_role;
mod dns_config;
mod downward_api;
mod duplicate_container;
mod env_name;
mod env_source;
mod gate;
mod handler;
mod host_namespace;
mod host_port;
mod hostname;
mod operating_system;
mod pod_resources;
mod probe;
mod projected_credential;
mod reference;
mod request_above_limit;
mod resize_policy;
mod resource_amount;
mod resource_claim;
mod resource_name;
mod security_context;
mod security_profile;
pub(super) mod spec;
mod sysctl;
pub(super) mod toleration;
mod topology_spread;
mod unknown_volume;
mod volume;
mod volume_file;
mod volume_mount;
mod volume_source;
mod windows_options;

use crate::cases::Fixture;

family![
    admission,
    affinity,
    annotation,
    container,
    container_port,
    container_role,
    dns_config,
    downward_api,
    duplicate_container,
    env_name,
    env_source,
    gate,
    handler,
    host_namespace,
    host_port,
    hostname,
    operating_system,
    pod_resources,
    probe,
    projected_credential,
    reference,
    request_above_limit,
    resize_policy,
    resource_amount,
    resource_claim,
    resource_name,
    security_context,
    security_profile,
    sysctl,
    toleration,
    topology_spread,
    unknown_volume,
    volume,
    volume_file,
    volume_mount,
    volume_source,
    windows_options
];

/// A volume named `v` that has no source yet.
const VOLUME: Fixture = MOUNT.at("/spec/volumes/0");
/// A container's mount of that volume.
const MOUNT: Fixture = Fixture(
    "{apiVersion: v1, kind: Pod, metadata: {name: a}, \
    spec: {containers: [{name: c, image: i, volumeMounts: [{name: v, mountPath: /v}]}], volumes: [{name: v}]}}",
    "/spec/containers/0/volumeMounts/0",
);
