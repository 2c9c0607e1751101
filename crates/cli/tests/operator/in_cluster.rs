//! Scaffolded operators work against a real API server, under their generated roles.

use std::net::TcpListener;

use serde_json::json;

use crate::support::cluster::{Cluster, Operator};
use crate::support::process::Run;
use crate::support::project::Project;
use crate::support::scaffolded::{CACHE, NETWORK, ZOO};

/// The status of the condition that the controller sets once it has reconciled the first object of a list.
const FIRST_CONDITION: &str = "{.items[0].status.conditions[0].status}";

#[test]
#[ignore = "needs Go, controller-gen and an API server: run ./dev operator"]
fn children_are_created_updated_and_created_again() {
    let cluster = Cluster::acquire();
    NETWORK.make("deploy");
    let _operator = cluster.start_operator(&NETWORK, &[]);
    cluster.apply(&NETWORK, "config/samples");

    cluster.create(&json!({
        "apiVersion": "app.example.com/v1",
        "kind": "NetWork",
        "metadata": {"name": "web"},
        "spec": {"size": 2, "image": "nginx:1.27", "ports": [{"port": 8080}]},
    }));
    cluster.assert_eventually("deployment/web", "{.spec.replicas}", "2");
    cluster.assert_eventually("service/web", "{.spec.ports[0].port}", "8080");

    cluster.merge_patch("network/web", &json!({"spec": {"size": 3}}));
    cluster.assert_eventually("deployment/web", "{.spec.replicas}", "3");

    for child in ["deployment/web", "service/web"] {
        cluster.kubectl("delete --wait=false").arg(child).run();
        cluster.assert_eventually(child, "{.metadata.ownerReferences[0].controller}", "true");
    }
}

#[test]
#[ignore = "needs Go, controller-gen and an API server: run ./dev operator"]
fn the_server_accepts_a_child_of_every_kind() {
    let cluster = Cluster::acquire();
    ZOO.make("deploy");
    let _operator = cluster.start_operator(&ZOO, &[]);
    cluster.apply(&ZOO, "config/samples");
    cluster.assert_eventually("menageries", FIRST_CONDITION, "True");
}

#[test]
#[ignore = "needs Go, controller-gen and an API server: run ./dev operator"]
fn an_object_converts_from_v2_to_v1_and_back() {
    let cluster = Cluster::acquire();
    // `make deploy` would need cert-manager, so its manifests are only rendered, and the rest is applied in parts.
    CACHE.command("kubectl kustomize config/default").run();
    for part in ["config/crd", "config/manager", "config/rbac"] {
        CACHE.command("kubectl apply --server-side --kustomize").arg(part).run();
    }
    let _operator = start_with_webhook(&cluster, &CACHE, "caches.store.example.com");
    cluster.apply(&CACHE, "config/samples/store_v1_cache.yaml");
    cluster.assert_eventually("caches.v2.store.example.com", FIRST_CONDITION, "True");

    let as_v1 = "caches.v1.store.example.com/trip";
    let as_v2 = "caches.v2.store.example.com/trip";
    // kubectl prints JSON without spaces and with its keys in order, as these are.
    let v1_spec = json!({"image": "redis:8", "peers": [{"host": "a"}]});
    let v2_spec =
        json!({"image": "redis:8", "memory": "1Gi", "peers": [{"host": "a", "weight": 2}], "tuning": {"a": "b"}});
    cluster.create(&json!({
        "apiVersion": "store.example.com/v2",
        "kind": "Cache",
        "metadata": {"name": "trip"},
        "spec": v2_spec,
    }));
    cluster.assert_eventually(as_v1, "{.spec}", &v1_spec.to_string());

    // A write through either version keeps the fields that only the other has.
    cluster.merge_patch(as_v1, &json!({"spec": {"legacy": "kept"}}));
    cluster.assert_eventually(as_v2, "{.spec}", &v2_spec.to_string());
    cluster.merge_patch(as_v2, &json!({"spec": {"image": "redis:9"}}));
    cluster.assert_eventually(as_v1, "{.spec.image} {.spec.legacy}", "redis:9 kept");
}

/// The server has no network for Services, so the CRD is given the operator's own address and certificate.
fn start_with_webhook(cluster: &Cluster, project: &Project, crd: &str) -> Operator {
    project
        .command("openssl req -x509 -newkey rsa:2048 -nodes -keyout tls.key -out tls.crt")
        .args(["-subj", "/CN=webhook", "-addext", "subjectAltName=IP:127.0.0.1"])
        .run();
    let certificate = project.command("openssl base64 -A -in tls.crt").run();
    let port = free_port();
    let client_config = json!({
        "service": null,
        "url": format!("https://127.0.0.1:{port}/convert"),
        "caBundle": certificate.trim(),
    });
    let patch = json!({"spec": {"conversion": {"webhook": {"clientConfig": client_config}}}});
    cluster.merge_patch(&format!("crd/{crd}"), &patch);

    let port_flag = format!("--webhook-port={port}");
    cluster.start_operator(
        project,
        &["--webhook-host=127.0.0.1", &port_flag, "--webhook-cert-path=."],
    )
}

fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}
