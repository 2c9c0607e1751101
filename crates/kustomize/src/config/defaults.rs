//! The field specs that are built into Kustomize 5.8, with its omissions, such as a ReplicaSet's service account.
//!
//! A kind is written `Kind`, `version/Kind` or `group/version/Kind`, where a part may be empty.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Config, NameReferences};
use crate::Gvk;
use crate::field_spec::{FieldSpec, FieldSpecs};

const RBAC: &str = "rbac.authorization.k8s.io";
const ADMISSION: &str = "admissionregistration.k8s.io";

fn gvk(kind: &str) -> Gvk {
    let (api_version, kind) = kind.rsplit_once('/').unwrap_or(("", kind));
    Gvk::new(api_version, kind)
}

/// Each path, for each kind.
fn specs(kinds: &[&str], paths: &[impl AsRef<str>]) -> Vec<FieldSpec> {
    let for_any_kind = Vec::from_iter(paths.iter().map(|path| FieldSpec::new(Gvk::default(), path.as_ref())));
    let mut all = Vec::with_capacity(kinds.len() * paths.len());
    for kind in kinds {
        all.extend(for_kind(kind, &for_any_kind));
    }
    all
}

/// Copies of `specs` that share their paths. Every run makes hundreds of them before its first build.
fn for_kind(kind: &str, specs: &[FieldSpec]) -> impl Iterator<Item = FieldSpec> {
    let gvk = Arc::new(gvk(kind));
    specs.iter().map(move |spec| FieldSpec {
        gvk: Arc::clone(&gvk),
        ..spec.clone()
    })
}

fn created(kinds: &[&str], paths: &[&str]) -> Vec<FieldSpec> {
    specs(kinds, paths).into_iter().map(FieldSpec::created).collect()
}

/// Each path, from the Pod spec of each kind.
fn in_pods(kinds: &[&str], paths: &[impl AsRef<str>]) -> Vec<FieldSpec> {
    let mut all = Vec::new();
    let mut by_pod_spec = FxHashMap::default();
    for &kind in kinds {
        let pod_spec = match kind {
            "Pod" | "v1/Pod" => "spec",
            "PodTemplate" => "template/spec",
            "CronJob" => "spec/jobTemplate/spec/template/spec",
            _ => "spec/template/spec",
        };
        let for_any_kind = by_pod_spec.entry(pod_spec).or_insert_with(|| {
            let whole_paths = paths.iter().map(|path| [pod_spec, path.as_ref()].join("/"));
            Vec::from_iter(whole_paths.map(|path| FieldSpec::new(Gvk::default(), &path)))
        });
        all.extend(for_kind(kind, for_any_kind));
    }
    all
}

fn in_containers(paths: &[&str]) -> Vec<String> {
    let in_list = |list| paths.iter().map(move |path| format!("{list}/{path}"));
    ["containers", "initContainers"].into_iter().flat_map(in_list).collect()
}

fn joined<const N: usize>(lists: [Vec<FieldSpec>; N]) -> FieldSpecs {
    lists.into_iter().flatten().collect()
}

pub(super) fn config() -> Config {
    let name = joined([specs(&[""], &["metadata/name"])]);
    let replicated = ["Deployment", "ReplicationController", "ReplicaSet", "StatefulSet"];
    let images = [
        "containers[]/image",
        "initContainers[]/image",
        "volumes[]/image/reference",
    ];
    let images = ["spec", "spec/template/spec"]
        .map(|pod| images.map(|path| format!("{pod}/{path}")))
        .concat();
    Config {
        name_prefix: name.clone(),
        name_suffix: name,
        namespace: joined([
            created(&["Namespace"], &["metadata/name"]),
            created(&["apiregistration.k8s.io//APIService"], &["spec/service/namespace"]),
            specs(
                &["apiextensions.k8s.io//CustomResourceDefinition"],
                &["spec/conversion/webhook/clientConfig/service/namespace"],
            ),
        ]),
        common_labels: joined([selectors(), template_labels()]),
        labels: FieldSpecs::default(),
        template_labels: template_labels().into(),
        common_annotations: in_metadata("annotations", "StatefulSet").into(),
        var_references: var_references(),
        images: specs(&[""], &images).into_iter().map(FieldSpec::created).collect(),
        replicas: created(&replicated, &["spec/replicas"]).into(),
        name_references: name_references(),
    }
}

/// `field` in the metadata of every object, and of the templates of workloads.
fn in_metadata(field: &str, stateful_set: &str) -> Vec<FieldSpec> {
    let workloads = [
        "v1/ReplicationController",
        "Deployment",
        "ReplicaSet",
        "DaemonSet",
        stateful_set,
        "batch//Job",
    ];
    let under = |kinds: &[&str], prefix: &str| created(kinds, &[&format!("{prefix}metadata/{field}")]);
    [
        under(&[""], ""),
        under(&workloads, "spec/template/"),
        under(&["batch//CronJob"], "spec/jobTemplate/"),
        under(&["batch//CronJob"], "spec/jobTemplate/spec/template/"),
    ]
    .concat()
}

fn template_labels() -> Vec<FieldSpec> {
    let claims = created(&["apps//StatefulSet"], &["spec/volumeClaimTemplates[]/metadata/labels"]);
    [in_metadata("labels", "apps//StatefulSet"), claims].concat()
}

fn selectors() -> Vec<FieldSpec> {
    let mut scheduling = vec!["topologySpreadConstraints/labelSelector/matchLabels".to_owned()];
    for affinity in ["podAffinity", "podAntiAffinity"] {
        for term in [
            "preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm",
            "requiredDuringSchedulingIgnoredDuringExecution",
        ] {
            scheduling.push(format!("affinity/{affinity}/{term}/labelSelector/matchLabels"));
        }
    }
    let peers = ["spec", "spec/ingress/from", "spec/egress/to"].map(|peer| format!("{peer}/podSelector/matchLabels"));
    [
        created(&["v1/Service", "v1/ReplicationController"], &["spec/selector"]),
        created(
            &["Deployment", "ReplicaSet", "DaemonSet", "apps//StatefulSet"],
            &["spec/selector/matchLabels"],
        ),
        in_pods(&["apps//Deployment", "apps//StatefulSet"], &scheduling),
        specs(
            &["batch//Job", "policy//PodDisruptionBudget"],
            &["spec/selector/matchLabels"],
        ),
        specs(&["batch//CronJob"], &["spec/jobTemplate/spec/selector/matchLabels"]),
        specs(&["networking.k8s.io//NetworkPolicy"], &peers),
    ]
    .concat()
}

fn var_references() -> FieldSpecs {
    let workloads = [
        "CronJob",
        "StatefulSet",
        "DaemonSet",
        "Deployment",
        "Job",
        "Pod",
        "ReplicaSet",
    ];
    joined([
        in_pods(
            &workloads,
            &in_containers(&["args", "command", "env/value", "volumeMounts/mountPath"]),
        ),
        in_pods(
            &["DaemonSet", "Deployment", "Job", "Pod", "ReplicaSet"],
            &["volumes/nfs/server"],
        ),
        specs(&["CronJob"], &["spec/jobTemplate/spec/template/volumes/nfs/server"]),
        specs(&["StatefulSet"], &["spec/volumeClaimTemplates/spec/nfs/server"]),
        specs(&["PersistentVolume"], &["spec/nfs/server"]),
        specs(&["Deployment"], &["spec/template/metadata/annotations"]),
        specs(
            &["Ingress"],
            &["spec/rules/host", "spec/tls/hosts", "spec/tls/secretName"],
        ),
        specs(&["Service"], &["spec/ports/port", "spec/ports/targetPort"]),
        specs(&[""], &["metadata/labels", "metadata/annotations"]),
    ])
}

fn name_references() -> Vec<NameReferences> {
    let scaled = joined([specs(&["HorizontalPodAutoscaler"], &["spec/scaleTargetRef/name"])]);
    let workloads = [
        "Pod",
        "StatefulSet",
        "Deployment",
        "ReplicationController",
        "CronJob",
        "Job",
        "DaemonSet",
    ];
    let role_binding = &*format!("{RBAC}//RoleBinding");
    let bindings = [role_binding, &format!("{RBAC}//ClusterRoleBinding")];
    let policy = format!("{ADMISSION}//ValidatingAdmissionPolicy");
    let of = |target: &str, referrers| NameReferences {
        target: gvk(target),
        referrers,
    };
    vec![
        of("Deployment", scaled.clone()),
        of("ReplicationController", scaled.clone()),
        of("ReplicaSet", scaled.clone()),
        of("StatefulSet", scaled),
        of("v1/ConfigMap", config_map_referrers()),
        of("v1/Secret", secret_referrers()),
        of("v1/Service", service_referrers()),
        of(
            &format!("{RBAC}//Role"),
            specs(&[role_binding], &["roleRef/name"]).into(),
        ),
        of(
            &format!("{RBAC}//ClusterRole"),
            specs(&bindings, &["roleRef/name"]).into(),
        ),
        of(
            "v1/ServiceAccount",
            joined([
                specs(&bindings, &["subjects"]),
                in_pods(&workloads, &["serviceAccountName"]),
            ]),
        ),
        of(
            "v1/PersistentVolumeClaim",
            in_pods(&workloads, &["volumes/persistentVolumeClaim/claimName"]).into(),
        ),
        of(
            "v1/PersistentVolume",
            joined([
                specs(&["PersistentVolumeClaim"], &["spec/volumeName"]),
                specs(&["ClusterRole"], &["rules/resourceNames"]),
            ]),
        ),
        of(
            "storage.k8s.io/v1/StorageClass",
            joined([
                specs(
                    &["PersistentVolume", "PersistentVolumeClaim"],
                    &["spec/storageClassName"],
                ),
                specs(&["StatefulSet"], &["spec/volumeClaimTemplates/spec/storageClassName"]),
            ]),
        ),
        of(
            "scheduling.k8s.io/v1/PriorityClass",
            in_pods(&workloads, &["priorityClassName"]).into(),
        ),
        of(
            &policy,
            specs(&[&format!("{policy}Binding")], &["spec/policyName"]).into(),
        ),
    ]
}

const DATA_USERS: [&str; 8] = [
    "v1/Pod",
    "PodTemplate",
    "Deployment",
    "ReplicaSet",
    "DaemonSet",
    "StatefulSet",
    "Job",
    "CronJob",
];

fn config_map_referrers() -> FieldSpecs {
    joined([
        in_pods(
            &DATA_USERS,
            &["volumes/configMap/name", "volumes/projected/sources/configMap/name"],
        ),
        in_pods(
            &DATA_USERS,
            &in_containers(&["env/valueFrom/configMapKeyRef/name", "envFrom/configMapRef/name"]),
        ),
        specs(&["Node"], &["spec/configSource/configMap"]),
        specs(&["Role", "ClusterRole"], &["rules/resourceNames"]),
        specs(
            &["Ingress"],
            &[r"metadata/annotations/nginx.ingress.kubernetes.io\/fastcgi-params-configmap"],
        ),
    ])
}

fn secret_referrers() -> FieldSpecs {
    let in_pod = [
        "volumes/secret/secretName",
        "volumes/projected/sources/secret/name",
        "imagePullSecrets/name",
    ];
    let in_ingress = [
        "spec/tls/secretName",
        r"metadata/annotations/ingress.kubernetes.io\/auth-secret",
        r"metadata/annotations/nginx.ingress.kubernetes.io\/auth-secret",
        r"metadata/annotations/nginx.ingress.kubernetes.io\/auth-tls-secret",
    ];
    let parameters = ["secretName", "adminSecretName", "userSecretName", "secretRef"];
    joined([
        in_pods(&DATA_USERS, &in_pod),
        in_pods(
            &DATA_USERS,
            &in_containers(&["env/valueFrom/secretKeyRef/name", "envFrom/secretRef/name"]),
        ),
        specs(&["Ingress"], &in_ingress),
        specs(&["ServiceAccount"], &["imagePullSecrets/name"]),
        specs(&["StorageClass"], &parameters.map(|name| format!("parameters/{name}"))),
        specs(&["Role", "ClusterRole"], &["rules/resourceNames"]),
        in_pods(
            &["serving.knative.dev/v1/Service"],
            &["containers/env/valueFrom/secretKeyRef/name"],
        ),
        specs(&["PersistentVolume"], &["spec/azureFile/secretName"]),
    ])
}

fn service_referrers() -> FieldSpecs {
    let backends = [
        "spec/rules/http/paths/backend/serviceName",
        "spec/backend/serviceName",
        "spec/rules/http/paths/backend/service/name",
        "spec/defaultBackend/service/name",
    ];
    let webhooks = |sort| {
        specs(
            &[&format!("{ADMISSION}//{sort}WebhookConfiguration")],
            &["webhooks/clientConfig/service"],
        )
    };
    joined([
        specs(&["apps//StatefulSet"], &["spec/serviceName"]),
        specs(&["Ingress"], &backends),
        specs(&["apiregistration.k8s.io//APIService"], &["spec/service/name"]),
        webhooks("Validating"),
        webhooks("Mutating"),
    ])
}
