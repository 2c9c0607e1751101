use manifix_yaml::Entry;

use super::spec::{is_huge_pages, limits_and_requests};
use crate::rules::prelude::*;
use crate::spelling::similar_names;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidResourceName,
    severity: Severity::Error,
    explanation: "A container can ask for `cpu`, `memory`, `ephemeral-storage`, `hugepages-` of a size, or a \
        resource with a domain such as `nvidia.com/gpu`.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    resources:
      limits:
        gpu: 1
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
    resources:
      limits:
        nvidia.com/gpu: 1
",
};

#[derive(Hash)]
enum Fault<'a> {
    OnlyForContainers {
        name: &'a str,
    },
    Unknown {
        name: &'a str,
        standard: &'static [&'static str],
    },
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        match self {
            Self::OnlyForContainers { name } => {
                format!(
                    "{} can be asked for by a container, but not by a Pod.",
                    backticked(name)
                )
            }
            Self::Unknown { name, standard } => format!(
                "{} is no resource here. Use {}, or a name with a domain.",
                backticked(name),
                list(standard.iter().copied(), "or")
            ),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("Container.resources", check_container_resources),
    on("PodSpec.overhead", check_overhead),
    on("PodSpec.resources", check_pod_resources),
];

const CONTAINER_RESOURCES: &[&str] = &["cpu", "memory", "ephemeral-storage"];
const POD_RESOURCES: &[&str] = &["cpu", "memory"];

fn check_container_resources<'a>(cx: &mut Context<'a>, resources: Node<'a>) {
    for entry in limits_and_requests(resources) {
        check_name(cx, entry, CONTAINER_RESOURCES);
    }
}

fn check_overhead<'a>(cx: &mut Context<'a>, overhead: Node<'a>) {
    for entry in overhead.entries() {
        check_name(cx, entry, CONTAINER_RESOURCES);
    }
}

fn check_pod_resources<'a>(cx: &mut Context<'a>, resources: Node<'a>) {
    for entry in limits_and_requests(resources) {
        let name = entry.name();
        if name.contains('/') {
            cx.report(entry.key, Fault::OnlyForContainers { name });
        }
        check_name(cx, entry, POD_RESOURCES);
    }
}

/// A resource has a domain, is a size of huge pages, or is one of the `standard` ones.
fn check_name<'a>(cx: &mut Context<'a>, entry: Entry<'a>, standard: &'static [&'static str]) {
    let name = entry.name();
    if name.contains('/') || is_huge_pages(name) {
        cx.format(entry.key, formats::container_resource);
        return;
    }
    if standard.contains(&name) {
        return;
    }
    let fault = Fault::Unknown { name, standard };
    let mut finding = Finding::on_span(RULE.id(), entry.key.span(), fault);
    if let Some(&(distance, meant)) = similar_names(name, standard.iter().copied()).first()
        && !has_sibling(entry, meant)
    {
        let is_sure = distance < 2;
        finding = finding.with_replacement(entry.key, meant, Applicability::sure_if(is_sure));
    }
    cx.push(finding);
}

fn has_sibling(entry: Entry, name: &str) -> bool {
    entry.key.parent().is_some_and(|map| map.entry(name).is_some())
}

pub(super) static CASES: &[Case] = &[
    bad(CONTAINER, "resources: {requests: {Memory: 1Gi}}"),
    bad(CONTAINER, "resources: {requests: {storage: 1Gi}}"),
    bad(CONTAINER, "resources: {limits: {requests.example.com/a: 1}}"),
    good(
        CONTAINER,
        "resources: {requests: {ephemeral-storage: 1Gi, kubernetes.io/battery: 0.5}}",
    ),
    bad(POD, "resources: {limits: {ephemeral-storage: 1Gi}}").since(34),
];
