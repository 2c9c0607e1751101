use manifix_yaml::Entry;

use super::SERVICE;
use crate::rules::admission::WEBHOOK;
use crate::rules::crd::FIELD;
use crate::rules::pod::spec::is_pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::NoEffect,
    severity: Severity::Warning,
    explanation: "The server accepts this, but it does nothing where it stands. For example, an affinity term \
        without a `labelSelector` matches no Pod, and a headless Service has no `sessionAffinity`.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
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
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels: {app: web}
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("PodAffinityTerm TopologySpreadConstraint", check_pod_selector),
    on("PreferredSchedulingTerm.preference", check_preferred_values),
    on("PodSpec.imagePullSecrets", check_pull_secrets),
    on("ProjectedVolumeSource.sources", check_projections),
    on("ContainerPort.hostIP", |cx, address| {
        if non_zero_at(cx.owner(), "hostPort").is_none() && !gets_host_ports(cx) {
            cx.warn_of_field(Some(address), 28, "does nothing without a `hostPort`.");
        }
    }),
    on("ServiceSpec", check_service),
    on("JSONSchemaProps.format", check_format),
    on("ValidatingWebhook.rules[] MutatingWebhook.rules[]", check_webhook_rule),
];

fn check_pod_selector<'a>(cx: &mut Context<'a>, term: Node<'a>) {
    // An error beside the term may be its selector, one level too high.
    if term.get("labelSelector").is_none() && cx.is_error_free(cx.owner()) {
        let predicate = "has no `labelSelector` beside it, so it applies to no Pod.";
        cx.warn_of_field(term.get("topologyKey"), 28, predicate);
    }
}

/// In a required term, such a value is an error.
fn check_preferred_values<'a>(cx: &mut Context<'a>, term: Node<'a>) {
    for expression in items_at(term, "matchExpressions") {
        for value in items_at(expression, "values") {
            if formats::label_value(value.as_str().unwrap_or_default()).is_err() {
                cx.warn_of_value(value, 33, "cannot be the value of a label, so no node has it.");
            }
        }
    }
}

fn check_pull_secrets<'a>(cx: &mut Context<'a>, secrets: Node<'a>) {
    for secret in secrets.items() {
        if non_zero_at(secret, "name").is_none() {
            cx.warn_of_value(secret, 22, "names no Secret. Give it a `name`, or remove it.");
        }
    }
}

fn check_projections<'a>(cx: &mut Context<'a>, sources: Node<'a>) {
    for source in sources.items() {
        // The server drops these two before 1.37. `disabled-field` says so, unless they are empty.
        let is_dropped = |name| !cx.since(37) && matches!(name, "clusterTrustBundle" | "podCertificate");
        let is_unset = |entry: Entry<'a>| entry.value.is_null() || (is_dropped(entry.name()) && entry.value.is_empty());
        if source.entries().all(is_unset) {
            cx.warn_of_value(source, 32, "is empty, so it adds no file.");
        }
    }
}

/// Whether the server fills in each missing `hostPort`, as it does for a Pod on the host's network.
fn gets_host_ports(cx: &Context) -> bool {
    is_pod(cx) && is_true(cx.root, "spec.hostNetwork")
}

fn check_service<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    const IN_HEADLESS: &str = "does nothing in a Service with `clusterIP: None`.";
    if string_at(spec, "type") == "ExternalName" {
        let predicate = "does nothing in a Service with `type: ExternalName`.";
        cx.warn_of_field(non_zero_at(spec, "externalIPs"), 28, predicate);
        return;
    }
    // A type with an error may be a typo of `ExternalName`.
    if cx.is_error_free(spec) {
        let predicate = "does nothing without `type: ExternalName`.";
        cx.warn_of_field(non_zero_at(spec, "externalName"), 28, predicate);
    }
    if is_headless(spec) {
        let affinity = spec
            .get("sessionAffinity")
            .filter(|affinity| affinity.as_str() == Some("ClientIP"));
        cx.warn_of_field(affinity, 34, IN_HEADLESS);
        cx.warn_of_field(non_zero_at(spec, "externalIPs"), 34, IN_HEADLESS);
        cx.warn_of_field(non_zero_at(spec, "loadBalancerIP"), 34, IN_HEADLESS);
    }
}

fn is_headless(spec: Node) -> bool {
    string_at(spec, "clusterIP") == "None" && matches!(string_at(spec, "type"), "" | "ClusterIP")
}

pub(super) fn ignores_external_ips(spec: Node) -> bool {
    is_headless(spec) || string_at(spec, "type") == "ExternalName"
}

/// The formats of a string that the server validates. It compares them without their dashes.
const STRING_FORMATS: &str = "bsonobjectid byte cidr creditcard date datetime duration email hexcolor hostname ipv4 \
    ipv6 isbn isbn10 isbn13 mac password rgbcolor ssn uri uuid uuid3 uuid4 uuid5";

fn check_format<'a>(cx: &mut Context<'a>, format: Node<'a>) {
    let written = format.as_str().unwrap_or_default();
    let schema_type = string_at(cx.owner(), "type");
    let is_known = match schema_type {
        "string" | "" => is_string_format(cx, &written.replace('-', "")),
        "integer" => matches!(written, "int32" | "int64"),
        "number" => matches!(written, "float" | "double"),
        _ => false,
    };
    if !is_known {
        let since = if schema_type == "string" { 34 } else { 36 };
        cx.warn_of_value_once(
            format,
            since,
            "is not a format that the server knows for this type, so it is ignored.",
        );
    }
}

fn is_string_format(cx: &Context, name: &str) -> bool {
    // These came with 1.34, and a server holds a new CRD to the release before its own.
    let is_name_format = cx.since(35) && matches!(name, "k8sshortname" | "k8slongname");
    is_name_format || STRING_FORMATS.split(' ').any(|known| known == name)
}

/// From 1.37 on, the server calls no webhook for the reviews with which it authenticates and authorizes.
fn check_webhook_rule<'a>(cx: &mut Context<'a>, rule: Node<'a>) {
    for resource in items_at(rule, "resources") {
        let group = match resource.as_str().unwrap_or_default() {
            "tokenreviews" | "selfsubjectreviews" => "authentication.k8s.io",
            "subjectaccessreviews"
            | "localsubjectaccessreviews"
            | "selfsubjectaccessreviews"
            | "selfsubjectrulesreviews" => "authorization.k8s.io",
            _ => continue,
        };
        if list_contains(rule, "apiGroups", group) {
            cx.warn_of_value(resource, 37, "are never sent to a webhook.");
        }
    }
}

const REVIEW_RULE: &str =
    "rules: [{apiGroups: [authentication.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [tokenreviews]}]";

pub(super) static CASES: &[Case] = &[
    bad(
        POD,
        "topologySpreadConstraints: [{topologyKey: z, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]",
    )
    .since(28),
    good(
        POD,
        "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
        [{topologyKey: z, labelSelector: {}}]}}",
    ),
    bad(
        POD,
        "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: \
        [{weight: 1, preference: {matchExpressions: [{key: a, operator: In, values: [b c]}]}}]}}",
    )
    .since(33),
    bad(POD, "imagePullSecrets: [{name: ''}]").since(22),
    bad(POD, "volumes: [{name: v, projected: {sources: [{}]}}]").since(32),
    bad(CONTAINER, "ports: [{containerPort: 80, hostIP: 127.0.0.1}]").since(28),
    good(
        POD,
        "hostNetwork: true, containers: [{name: c, image: i, ports: [{containerPort: 80, hostIP: 127.0.0.1}]}]",
    ),
    bad(SERVICE, "externalName: a.example").since(28),
    bad(
        SERVICE,
        "type: ExternalName, externalName: a.example, externalIPs: [192.0.2.1]",
    )
    .since(28),
    bad(SERVICE, "clusterIP: None, sessionAffinity: ClientIP").since(34),
    good(SERVICE, "clusterIP: None, sessionAffinity: None"),
    bad(SERVICE, "clusterIP: None, externalIPs: [192.0.2.1]").since(34),
    good(FIELD, "type: string, format: date-time"),
    bad(
        FIELD,
        "properties: {a: {type: string, format: url}, b: {type: string, format: url}}",
    )
    .since(34),
    good(FIELD, "type: integer, format: uint32").until(35),
    bad(FIELD, "type: integer, format: uint32").since(36),
    bad(FIELD, "type: string, format: k8s-short-name").since(34).until(34),
    good(FIELD, "type: string, format: k8s-short-name").since(35),
    good(WEBHOOK.at("/webhooks/0"), REVIEW_RULE).until(36),
    bad(WEBHOOK.at("/webhooks/0"), REVIEW_RULE).since(37),
];
