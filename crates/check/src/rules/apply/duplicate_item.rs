use rustc_hash::FxHashMap;

use super::METADATA;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DuplicateItem,
    severity: Severity::Warning,
    explanation: "Two items of a list have the same key, such as two variables with one name. `kubectl create` \
        takes that. `kubectl apply --server-side` refuses it, and plain `kubectl apply` merges such lists by their \
        keys, so a later change to one item may remove both.",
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
    - {name: LOG_LEVEL, value: info}
    - {name: LOG_LEVEL, value: json}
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
    - {name: LOG_LEVEL, value: info}
    - {name: LOG_FORMAT, value: json}
",
};

#[derive(Hash)]
struct Fault<'a> {
    written: &'a str,
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        format!(
            "{} is in this list twice, which `kubectl apply --server-side` refuses.",
            backticked(self.written)
        )
    }
}

/// The lists that apply merges by a key, less those in which a repeated key is an error anyway.
pub(super) static HOOKS: &[Hook] = &[
    on(
        "Container.env PodSpec.imagePullSecrets ServiceAccount.secrets",
        |cx, list| check_by(cx, list, Some("name")),
    ),
    on("PodSpec.hostAliases", |cx, list| check_by(cx, list, Some("ip"))),
    on("ObjectMeta.ownerReferences", |cx, list| check_by(cx, list, Some("uid"))),
    on(
        "ObjectMeta.finalizers CSIDriverSpec.volumeLifecycleModes",
        |cx, list| check_by(cx, list, None),
    ),
    on("Container.ports", |cx, ports| {
        let mut keyed = ports
            .items()
            .filter_map(|port| Some((port_key(port)?, port.get("containerPort")?)));
        check_keys(cx, ports, &mut keyed);
    }),
];

/// A port's number and protocol, or else a name. One type serves for both, so that one hash table is compiled.
pub(crate) type ItemKey<'a> = (i64, &'a str, &'a str);

pub(crate) fn port_key(port: Node<'_>) -> Option<ItemKey<'_>> {
    let protocol = non_zero_at(port, "protocol").map_or(Some("TCP"), Node::as_str)?;
    Some((port.get("containerPort")?.as_int()?, protocol, ""))
}

/// The key is the string in `field`, or else the item itself.
fn check_by<'a>(cx: &mut Context<'a>, list: Node<'a>, field: Option<&str>) {
    let mut keyed = list.items().filter_map(|item| {
        let node = field.map_or(Some(item), |field| item.get(field))?;
        let name = node.as_str().filter(|name| !name.is_empty())?;
        Some(((0, "", name), node))
    });
    check_keys(cx, list, &mut keyed);
}

fn check_keys<'a>(cx: &mut Context<'a>, list: Node<'a>, keyed: &mut dyn Iterator<Item = (ItemKey<'a>, Node<'a>)>) {
    // Apply replaces a StatefulSet's claim templates as a whole, and so does not look for keys in them.
    let is_in_claim_template = cx.kind_name() == "StatefulSet" && cx.enclosing("PersistentVolumeClaim").is_some();
    if list.items().len() < 2 || is_in_claim_template || !cx.is_error_free(list) {
        return;
    }
    let mut seen = FxHashMap::<ItemKey, Node>::default();
    for (key, node) in keyed {
        match seen.get(&key) {
            Some(first) => {
                let written = node.as_str().unwrap_or(node.source());
                let finding = cx.finding(node, Fault { written });
                cx.push(finding.label(first.primary_span(), "first used here"));
            }
            None => _ = seen.insert(key, node),
        }
    }
}

pub(super) static CASES: &[Case] = &[
    bad(
        CONTAINER,
        "env: [{name: PATH, value: /bin}, {name: PATH, value: '$(PATH):/opt'}]",
    ),
    bad(
        CONTAINER,
        "ports: [{containerPort: 80}, {containerPort: 80, protocol: TCP}]",
    ),
    bad(
        CONTAINER,
        "ports: [{containerPort: 80, hostPort: 1}, {containerPort: 80, hostPort: 2}]",
    ),
    good(
        CONTAINER,
        "ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]",
    ),
    bad(POD, "imagePullSecrets: [{name: a}, {name: a}]"),
    bad(
        POD,
        "hostAliases: [{ip: 10.0.0.1, hostnames: [a]}, {ip: 10.0.0.1, hostnames: [b]}]",
    ),
    bad(METADATA, "finalizers: [a.example/b, a.example/b]"),
    bad(
        METADATA,
        "ownerReferences: [&o {apiVersion: v1, kind: Pod, name: a, uid: u}, *o]",
    ),
    bad(METADATA.at(""), "kind: ServiceAccount, secrets: [{name: a}, {name: a}]"),
    good(
        METADATA.at(""),
        "kind: ServiceAccount, imagePullSecrets: [{name: a}, {name: a}]",
    ),
    bad(
        METADATA.at(""),
        "apiVersion: storage.k8s.io/v1, kind: CSIDriver, \
        spec: {volumeLifecycleModes: [Persistent, Persistent]}",
    ),
];
