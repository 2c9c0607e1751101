//! Services, their endpoints, Ingresses and NetworkPolicies.

pub(super) mod addresses;
mod cluster_ip;
mod endpoints;
mod ingress;
mod ingress_backend;
mod ingress_class;
mod ingress_path;
mod network_policy;
mod service;
mod service_cidr;
mod service_port;
mod service_type;

use crate::cases::Fixture;

family![
    cluster_ip,
    endpoints,
    ingress,
    ingress_backend,
    ingress_class,
    ingress_path,
    network_policy,
    service,
    service_cidr,
    service_port,
    service_type
];

pub(super) const SERVICE: Fixture = Fixture(
    "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}",
    "/spec",
);

pub(super) const INGRESS: Fixture = Fixture(
    "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {rules: [{http: {paths: \
    [{path: /, pathType: Prefix, backend: {service: {name: s, port: {number: 80}}}}]}}]}}",
    "/spec",
);
