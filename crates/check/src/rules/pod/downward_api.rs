use super::VOLUME;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidFieldRef,
    severity: Severity::Error,
    explanation: "A Pod can read only some of its own fields and resources, and not the same ones in a variable as \
        in a file.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    env:
    - name: NODE
      valueFrom:
        fieldRef: {fieldPath: spec.hostName}
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    env:
    - name: NODE
      valueFrom:
        fieldRef: {fieldPath: spec.nodeName}
",
};

#[derive(Hash)]
enum Fault<'a> {
    UnsupportedDivisor {
        supported: &'static [&'static str],
    },
    UnsupportedField {
        path: &'a str,
        supported: &'static [&'static str],
    },
    BadKey {
        flaw: formats::Flaw,
    },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::UnsupportedDivisor { supported } => {
                format!("{subject} must be {}.", list(supported.iter().copied(), "or"))
            }
            Self::UnsupportedField { path, supported } => format!(
                "{subject} cannot be {}. Use `metadata.labels['key']`, {}.",
                backticked(path),
                list(supported.iter().copied(), "or")
            ),
            Self::BadKey { flaw } => format!("{subject} has a key in its brackets that {flaw}."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("ObjectFieldSelector.apiVersion", |cx, version| {
        cx.one_of(version, &["v1"])
    }),
    on("ObjectFieldSelector.fieldPath", check_field_path),
    on("ResourceFieldSelector.resource", check_resource),
    on("ResourceFieldSelector.divisor", check_divisor),
    on("DownwardAPIVolumeFile", |cx, file| {
        _ = cx.exactly_one(file, &["fieldRef", "resourceFieldRef"])
    }),
    on("DownwardAPIVolumeFile.resourceFieldRef", |cx, selector| {
        _ = cx.require(selector, "containerName", &[])
    }),
];

const FIELDS_FOR_FILES: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "metadata.labels",
    "metadata.annotations",
];
/// The last one came in 1.29.
const FIELDS_FOR_VARIABLES: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.podIP",
    "status.podIPs",
    "status.hostIP",
    "status.hostIPs",
];
const RESOURCES: &[&str] = &[
    "limits.cpu",
    "limits.memory",
    "limits.ephemeral-storage",
    "requests.cpu",
    "requests.memory",
    "requests.ephemeral-storage",
];
const CPU_DIVISORS: &[&str] = &["1m", "1"];
const BYTE_DIVISORS: &[&str] = &[
    "1", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei", "1k", "1M", "1G", "1T", "1P", "1E",
];

fn check_field_path<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let path = node.as_str().unwrap_or_default();
    let verdict = match split_subscript(path) {
        Some(("metadata.labels", key)) => formats::qualified_name(key),
        Some(("metadata.annotations", key)) => formats::annotation_key(key),
        _ => return check_supported_field(cx, node, path),
    };
    if let Err(flaw) = verdict {
        cx.report(node, Fault::BadKey { flaw });
    }
}

/// Splits `metadata.labels['app']` into the field and the key.
fn split_subscript(path: &str) -> Option<(&str, &str)> {
    path.strip_suffix("']")?.split_once("['")
}

fn check_supported_field<'a>(cx: &mut Context<'a>, node: Node<'a>, path: &'a str) {
    let is_in_variable = cx.enclosing("EnvVar").is_some();
    let supported = if !is_in_variable {
        FIELDS_FOR_FILES
    } else if cx.since(29) {
        FIELDS_FOR_VARIABLES
    } else {
        &FIELDS_FOR_VARIABLES[..FIELDS_FOR_VARIABLES.len() - 1]
    };
    // `spec.host` is an old name of `spec.nodeName`, which the server still takes.
    let is_old_name = is_in_variable && path == "spec.host";
    if supported.contains(&path) || is_old_name {
        return;
    }
    let choices = supported.iter().map(|&field| field.to_owned()).collect();
    let finding = cx.finding(node, Fault::UnsupportedField { path, supported });
    cx.push(finding.with_cause(Cause::NotAmong { node, choices }));
}

fn check_resource<'a>(cx: &mut Context<'a>, resource: Node<'a>) {
    let name = resource.as_str().unwrap_or_default();
    let is_huge_pages = name.starts_with("limits.hugepages-") || name.starts_with("requests.hugepages-");
    if is_huge_pages && cx.since(22) {
        return;
    }
    cx.one_of(resource, RESOURCES);
}

fn check_divisor<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let divisor = Quantity::of(node);
    // The server takes zero to mean that there is no divisor.
    if divisor == Some(Quantity::ZERO) {
        return;
    }
    let is_cpu = string_at(cx.owner(), "resource").ends_with(".cpu");
    let supported = if is_cpu { CPU_DIVISORS } else { BYTE_DIVISORS };
    if !supported.iter().any(|unit| Quantity::parse(unit) == divisor) {
        cx.report(node, Fault::UnsupportedDivisor { supported });
    }
}

pub(super) static CASES: &[Case] = &[
    good(
        CONTAINER,
        "env: [{name: A, valueFrom: {fieldRef: {fieldPath: \"metadata.annotations['A.io/b']\"}}}]",
    ),
    bad(
        CONTAINER,
        "env: [{name: A, valueFrom: {fieldRef: {fieldPath: \"metadata.labels['a b']\"}}}]",
    ),
    bad(
        CONTAINER,
        "env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]",
    ),
    good(
        CONTAINER,
        "env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}}]",
    ),
    bad(
        CONTAINER,
        "env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1Mi}}}]",
    ),
    good(
        VOLUME,
        "downwardAPI: {items: [{path: p, fieldRef: {fieldPath: metadata.labels}}]}",
    ),
    bad(
        VOLUME,
        "downwardAPI: {items: [{path: p, fieldRef: {fieldPath: spec.nodeName}}]}",
    ),
    bad(VOLUME, "downwardAPI: {items: [{path: p}]}"),
    lacks(
        VOLUME,
        "downwardAPI: {items: [{path: p, resourceFieldRef: {resource: limits.cpu}}]}",
    ),
];
