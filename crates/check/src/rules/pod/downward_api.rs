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

const IN_FILES: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "metadata.labels",
    "metadata.annotations",
];
const IN_VARIABLES: &[&str] = &[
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
const BYTE_UNITS: &[&str] = &[
    "1", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei", "1k", "1M", "1G", "1T", "1P", "1E",
];

pub(super) static HOOKS: &[Hook] = &[
    on("ObjectFieldSelector.apiVersion", |cx, version| {
        cx.one_of(version, &["v1"])
    }),
    on("ObjectFieldSelector.fieldPath", field_path),
    on("ResourceFieldSelector.resource", |cx, node| {
        let name = node.as_str().unwrap_or_default();
        if !(cx.since(22) && (name.starts_with("limits.hugepages-") || name.starts_with("requests.hugepages-"))) {
            cx.one_of(node, RESOURCES);
        }
    }),
    on("ResourceFieldSelector.divisor", |cx, node| {
        let units = if string_at(cx.owner(), "resource").ends_with(".cpu") {
            &["1m", "1"]
        } else {
            BYTE_UNITS
        };
        let divisor = Quantity::of(node);
        if divisor != Some(Quantity::ZERO) && units.iter().all(|unit| Quantity::parse(unit) != divisor) {
            cx.refuse(node, &format!("must be {}", list(units.iter().copied(), "or")));
        }
    }),
    on("DownwardAPIVolumeFile", |cx, file| {
        _ = cx.exactly_one(file, &["fieldRef", "resourceFieldRef"])
    }),
    on("DownwardAPIVolumeFile.resourceFieldRef", |cx, selector| {
        _ = cx.require(selector, "containerName", &[])
    }),
];

fn field_path<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let path = node.as_str().unwrap_or_default();
    let verdict = match path.strip_suffix("']").and_then(|path| path.split_once("['")) {
        Some(("metadata.labels", key)) => formats::qualified_name(key),
        Some(("metadata.annotations", key)) => formats::annotation_key(key),
        _ => {
            let in_variable = cx.enclosing("EnvVar").is_some();
            let choices = match in_variable {
                true if cx.since(29) => IN_VARIABLES,
                true => &IN_VARIABLES[..IN_VARIABLES.len() - 1],
                false => IN_FILES,
            };
            // `spec.host` is what `spec.nodeName` once was called.
            if !(choices.contains(&path) || in_variable && path == "spec.host") {
                let known = list(choices.iter().copied(), "or");
                let predicate = format!("cannot be {}. Use `metadata.labels['key']`, {known}", backticked(path));
                let choices = choices.iter().map(|&choice| choice.to_owned()).collect();
                cx.push(cx.fault(node, &predicate).with_cause(Cause::NotAmong { node, choices }));
            }
            return;
        }
    };
    if let Err(flaw) = verdict {
        cx.refuse(node, &format!("has a key in its brackets that {flaw}"));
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
