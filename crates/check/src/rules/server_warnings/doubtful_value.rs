use super::{OBJECT, Remark};
use crate::rules::admission::WEBHOOK;
use crate::rules::crd::FIELD;
use crate::rules::metadata::finalizers::lacks_domain;
use crate::rules::metadata::name::takes_reserved_name;
use crate::rules::pod::spec::is_pod;
use crate::rules::prelude::*;
use crate::rules::structure::kind;
use crate::rules::workload::fixtures::{DAEMON_SET, DEPLOYMENT, JOB, STATEFUL_SET};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DoubtfulValue,
    severity: Severity::Warning,
    explanation: "The server accepts this value, but warns that it may not do what you expect. For example, a \
        name with a dot makes a poor host name, and a negative grace period counts as one second.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web.shop
spec:
  containers:
  - name: web
    image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web-shop
spec:
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("*", check_name),
    on("*", check_custom_finalizers),
    on("PodSpec.terminationGracePeriodSeconds", |cx, seconds| {
        // In a Pod, the server changes it without a word.
        if is_negative(seconds) && !is_pod(cx) {
            cx.warn_of_value(seconds, 27, "is negative, which counts as 1.");
        }
    }),
    on("StatefulSetSpec.revisionHistoryLimit", |cx, limit| {
        if is_negative(limit) {
            cx.warn_of_value(limit, 33, "is negative, so every revision is kept for ever.");
        }
    }),
    on("JobSpec.parallelism", check_parallelism),
    on("ResourceQuotaSpec.hard", check_quota),
    on("CSIDriverSpec.tokenRequests", |cx, requests| {
        if !requests.is_empty() && cx.owner().get("serviceAccountTokenInSecrets").is_none() {
            let predicate = "gives the driver its tokens in a field that may be logged. \
                Set `serviceAccountTokenInSecrets` to `true` if the driver supports that, or else to `false`.";
            cx.warn_of_field(Some(requests), 35, predicate);
        }
    }),
    on("JSONSchemaProps.x-kubernetes-list-type", |cx, list_type| {
        if list_type.as_str() == Some("set") && matches!(string_at(cx.owner(), "items.type"), "object" | "array") {
            let predicate =
                "works with server-side apply and CEL only if the items are scalars. Use `atomic` or `map`.";
            cx.warn_of_value_once(list_type, 37, predicate);
        }
    }),
];

fn is_negative(number: Node) -> bool {
    number.as_int().is_some_and(|number| number < 0)
}

fn check_name<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    let names_pods = matches!(
        cx.kind_name(),
        "Pod" | "Deployment" | "ReplicaSet" | "ReplicationController" | "Job" | "CronJob"
    );
    let name = non_zero_at(object, "metadata.name");
    let Some(node) = name.or_else(|| non_zero_at(object, "metadata.generateName")) else {
        return;
    };
    let written = node.as_str().unwrap_or_default();
    if names_pods && written.contains('.') {
        cx.warn_of_value(
            node,
            27,
            "becomes part of a Pod's host name, where a dot is read as the start of a domain. Use `-`.",
        );
    } else if names_pods && name.is_some() && written.len() > 63 {
        cx.warn_of_value(
            node,
            27,
            "becomes part of a Pod's host name, which is cut to 63 characters.",
        );
    } else if takes_reserved_name(cx, written) {
        // From 1.37 on, this is an error.
        cx.warn_of_value(node, 36, "ends in `.static.k8s.io`, which Kubernetes 1.37 refuses.");
    }
}

/// Argo CD's usual finalizer, and the spelling of it that the server does not warn of.
const ARGO_FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";
const ARGO_FINALIZER_WITH_PATH: &str = "resources-finalizer.argocd.argoproj.io/foreground";

/// On most built-in kinds, such a finalizer is an error.
fn check_custom_finalizers<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    for finalizer in items_at(object, "metadata.finalizers") {
        let is_custom = kind::of(cx.schema, object).is_some_and(|kind| kind.custom);
        if !is_custom || !finalizer.as_str().is_some_and(lacks_domain) {
            continue;
        }
        let is_application = string_at(object, "kind") == "Application";
        if is_application && finalizer.as_str() == Some(ARGO_FINALIZER) {
            warn_of_argo_finalizer(cx, finalizer);
        } else {
            let predicate = "is not of the form `example.com/name`, so the server warns that it may clash with \
                another finalizer. Change it only \
                if its controller knows the new name: an unknown one blocks deletion.";
            cx.warn_of_value(finalizer, 29, predicate);
        }
    }
}

fn warn_of_argo_finalizer<'a>(cx: &mut Context<'a>, finalizer: Node<'a>) {
    if !cx.warns_of(finalizer, 29) {
        return;
    }
    let remark = Remark {
        value: Some(ARGO_FINALIZER),
        predicate: "works, but the server warns that it has no `/`. \
            To Argo CD, it means the same with `/foreground` at its end.",
    };
    let finding = cx.finding(finalizer, remark);
    // Other tools may look for the usual name, so the change is not sure.
    cx.push(finding.with_replacement(finalizer, ARGO_FINALIZER_WITH_PATH, Applicability::Maybe));
}

fn check_parallelism<'a>(cx: &mut Context<'a>, parallelism: Node<'a>) {
    let spec = cx.owner();
    let is_indexed = string_at(spec, "completionMode") == "Indexed";
    let completions = spec.get("completions").and_then(Node::as_int);
    if is_indexed && completions > Some(100_000) && parallelism.as_int() > Some(10_000) {
        let predicate = "is over 10,000 with over 100,000 `completions`, so the Job may lose track of its indexes.";
        cx.warn_of_value(parallelism, 28, predicate);
    }
}

fn check_quota<'a>(cx: &mut Context<'a>, hard: Node<'a>) {
    for limit in hard.entries() {
        let request = match limit.name() {
            "limits.cpu" => hard.get("requests.cpu").or(hard.get("cpu")),
            "limits.memory" => hard.get("requests.memory").or(hard.get("memory")),
            "limits.ephemeral-storage" => hard.get("requests.ephemeral-storage"),
            _ => continue,
        };
        if cx.is_error_free(limit.value) && request.and_then(Quantity::of) > Quantity::of(limit.value) {
            cx.warn_of_field(
                request,
                35,
                "is above the quota on the limits of the same resource, so Pods can never request that much.",
            );
        }
    }
}

const TOKEN_DRIVER: &str = "apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {tokenRequests: [{audience: a}]}";

pub(super) static CASES: &[Case] = &[
    good(DEPLOYMENT.at("/metadata"), "name: a.b").until(26),
    bad(DEPLOYMENT.at("/metadata"), "name: a.b").since(27),
    bad(
        DEPLOYMENT.at("/metadata"),
        "name: a123456789b123456789c123456789d123456789e123456789f123456789g123",
    )
    .since(27),
    good(DAEMON_SET.at("/metadata"), "name: a.b"),
    bad(
        DEPLOYMENT.at("/spec/template/spec"),
        "terminationGracePeriodSeconds: -1",
    )
    .since(27),
    bad(STATEFUL_SET, "revisionHistoryLimit: -1").since(33),
    bad(JOB, "completionMode: Indexed, completions: 100001, parallelism: 10001").since(28),
    bad(OBJECT, "kind: ResourceQuota, spec: {hard: {cpu: 2, limits.cpu: 1}}").since(35),
    good(
        OBJECT,
        "kind: ResourceQuota, spec: {hard: {cpu: 2, requests.cpu: 1, limits.cpu: 1}}",
    ),
    good(OBJECT, TOKEN_DRIVER).until(34),
    bad(OBJECT, TOKEN_DRIVER).since(35),
    bad(WEBHOOK.at("/metadata"), "name: a.static.k8s.io")
        .since(36)
        .until(36),
    bad(WEBHOOK.at("/metadata"), "name: a.static.k8s.io")
        .reported_as(RuleCode::InvalidName)
        .since(37),
    bad(
        FIELD,
        "type: array, x-kubernetes-list-type: set, items: {type: object, x-kubernetes-map-type: atomic}",
    )
    .since(37),
    bad(
        FILE,
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pets.example.com}, \
        spec: {group: example.com, scope: Cluster, names: {kind: Pet, plural: pets}, \
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}\n---\n\
        {apiVersion: example.com/v1, kind: Pet, metadata: {name: a, finalizers: [feed, orphan, example.com/walk]}}",
    )
    .since(29),
    bad(
        FILE,
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
        metadata: {name: applications.example.com}, \
        spec: {group: example.com, scope: Cluster, names: {kind: Application, plural: applications}, \
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}\n---\n\
        {apiVersion: example.com/v1, kind: Application, \
        metadata: {name: a, finalizers: [resources-finalizer.argocd.argoproj.io]}}",
    )
    .since(29),
];
