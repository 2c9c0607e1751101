//! Services.

use serde_json::Value as Json;

use crate::cases::{Case, Fixture, accepted, refused, unknown};
use crate::path::Path;
use crate::server::needs_health_check_port;
use crate::transition::{Doubt, Limit, Transition, items};

pub(super) fn check(update: &mut Transition) {
    if *update.before("spec.type") == "ExternalName" || *update.after("spec.type") == "ExternalName" {
        return;
    }
    check_addresses(update);
    if *update.before("spec.type") == "LoadBalancer" && *update.after("spec.type") == "LoadBalancer" {
        update.freeze("spec.loadBalancerClass");
    }
    if needs_health_check_port(update.before("spec")) && needs_health_check_port(update.after("spec")) {
        freeze_assigned(update, "spec.healthCheckNodePort");
    }
}

fn check_addresses(update: &mut Transition) {
    let was_headless = *update.before("spec.clusterIP") == "None";
    let is_headless = *update.after("spec.clusterIP") == "None";
    if was_headless != is_headless {
        update.freeze("spec.clusterIP");
    } else if is_headless {
        if *update.after("spec.type") != "ClusterIP" {
            update.refuse("spec.type", Limit::Headless);
        }
    } else if update.before("spec.clusterIP") != update.after("spec.clusterIP") {
        freeze_assigned(update, "spec.clusterIP");
    } else {
        check_dual_stack_list(update, "spec.clusterIPs");
        check_dual_stack_list(update, "spec.ipFamilies");
    }
}

/// A second item may come or go, but none may be replaced.
fn check_dual_stack_list(update: &mut Transition, field: &str) {
    let before = items(update.before(field));
    let after = items(update.after(field));
    if let Some(index) = before.iter().zip(after).position(|(old, new)| old != new) {
        update.refuse_at(Path::of(field).item(index, &Json::Null), Limit::Immutable);
    } else if before.is_empty() && after.first().is_some_and(|family| family == "IPv6") {
        update.refuse(field, Limit::Unknown(Doubt::AssignedValue));
    }
}

/// For a field that the cluster fills in, and to which a manifest may later give that very value.
fn freeze_assigned(update: &mut Transition, field: &str) {
    if update.before(field).is_null() {
        update.refuse(field, Limit::Unknown(Doubt::AssignedValue));
    } else {
        update.freeze(field);
    }
}

pub(crate) const SERVICE: Fixture =
    Fixture("{apiVersion: v1, kind: Service, spec: {selector: {app: a}, ports: [{port: 80}]}}");

pub(crate) static CASES: &[Case] = &[
    refused(SERVICE, "", "spec: {clusterIP: None}"),
    refused(
        SERVICE,
        "spec: {clusterIP: 10.96.0.21}",
        "spec: {clusterIP: 10.96.0.22}",
    ),
    unknown(SERVICE, "", "spec: {clusterIP: 10.96.0.23}"),
    accepted(SERVICE, "spec: {clusterIP: 10.96.0.24}", "").since(22),
    accepted(SERVICE, "spec: {clusterIP: None}", "").since(22),
    refused(SERVICE, "spec: {clusterIP: None}", "spec: {type: LoadBalancer}"),
    accepted(SERVICE, "", "spec: {type: ExternalName, externalName: db.example.com}"),
    accepted(
        SERVICE,
        "spec: {type: LoadBalancer, externalTrafficPolicy: Local}",
        "spec: {ports: [{port: 81}]}",
    ),
    accepted(SERVICE, "spec: {type: NodePort}", ""),
    refused(
        SERVICE,
        "spec: {type: LoadBalancer}",
        "spec: {type: LoadBalancer, loadBalancerClass: a}",
    )
    .since(22),
];
