//! How the server carries a Service's addresses and ports over an update, and drops those that its new type lacks.

use serde_json::{Value as Json, json};

use super::fields::{fill, items_mut, remove, set};

/// A question about the `spec` of a Service.
type Condition = fn(&Json) -> bool;

pub(super) fn prepare_for_creation(spec: &mut Json) {
    if let Some(address) = spec.get("clusterIP") {
        let only = json!([address]);
        fill(spec, "clusterIPs", only);
    }
}

pub(super) fn prepare_for_update(spec: &mut Json, stored: &Json) {
    if has_cluster_ip(spec) {
        keep_addresses(spec, stored);
    }
    if needs_health_check_port(spec) && needs_health_check_port(stored) {
        fill(spec, "healthCheckNodePort", stored["healthCheckNodePort"].clone());
    }

    let dependent_fields: [(Condition, &[&str]); 4] = [
        (
            has_cluster_ip,
            &[
                "clusterIP",
                "clusterIPs",
                "ipFamilies",
                "ipFamilyPolicy",
                "internalTrafficPolicy",
            ],
        ),
        (
            is_load_balancer,
            &["allocateLoadBalancerNodePorts", "loadBalancerClass"],
        ),
        (is_external, &["externalTrafficPolicy"]),
        (needs_health_check_port, &["healthCheckNodePort"]),
    ];
    for (applies, fields) in dependent_fields {
        if applies(stored) && !applies(spec) {
            for &field in fields {
                if spec[field] == stored[field] {
                    remove(spec, field);
                }
            }
        }
    }
    if has_node_ports(stored) && !has_node_ports(spec) {
        for port in items_mut(spec, "ports") {
            remove(port, "nodePort");
        }
    }
}

fn keep_addresses(spec: &mut Json, stored: &Json) {
    fill(spec, "clusterIP", stored["clusterIP"].clone());
    fill(spec, "ipFamilyPolicy", stored["ipFamilyPolicy"].clone());
    fill(spec, "clusterIPs", stored["clusterIPs"].clone());
    // A list that was left alone follows `clusterIP`, and the policy.
    if spec["clusterIP"] != stored["clusterIP"] && spec["clusterIPs"] == stored["clusterIPs"] {
        let only = json!([spec["clusterIP"]]);
        set(spec, "clusterIPs", only);
    }
    for field in ["clusterIPs", "ipFamilies"] {
        let is_trimmed = spec["ipFamilyPolicy"] == "SingleStack" && spec[field] == stored[field];
        if is_trimmed && let Some(Json::Array(items)) = spec.get_mut(field) {
            items.truncate(1);
        }
    }
}

fn has_cluster_ip(spec: &Json) -> bool {
    spec["type"] != "ExternalName"
}

fn is_load_balancer(spec: &Json) -> bool {
    spec["type"] == "LoadBalancer"
}

fn has_node_ports(spec: &Json) -> bool {
    is_load_balancer(spec) || spec["type"] == "NodePort"
}

fn is_external(spec: &Json) -> bool {
    has_node_ports(spec) || (spec["type"] == "ClusterIP" && !spec["externalIPs"].is_null())
}

pub(crate) fn needs_health_check_port(spec: &Json) -> bool {
    is_load_balancer(spec) && spec["externalTrafficPolicy"] == "Local"
}
