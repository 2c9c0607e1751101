use manifix_yaml::Entry;

use super::spec::limits_and_requests;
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

const STANDARD: &[&str] = &["cpu", "memory", "ephemeral-storage"];

pub(super) static HOOKS: &[Hook] = &[
    on("Container.resources", |cx, resources| {
        limits_and_requests(resources).for_each(|entry| check(cx, entry, STANDARD));
    }),
    on("PodSpec.overhead", |cx, overhead| {
        overhead.entries().for_each(|entry| check(cx, entry, STANDARD))
    }),
    on("PodSpec.resources", |cx, resources| {
        for entry in limits_and_requests(resources) {
            if entry.name().contains('/') {
                cx.say(
                    entry.key,
                    format!(
                        "{} can be asked for by a container, but not by a Pod.",
                        backticked(entry.name())
                    ),
                );
            }
            check(cx, entry, &STANDARD[..2]);
        }
    }),
];

fn check<'a>(cx: &mut Context<'a>, entry: Entry<'a>, standard: &[&str]) {
    let name = entry.name();
    if name.contains('/') || name.starts_with("hugepages-") {
        cx.format(entry.key, formats::container_resource);
    } else if !standard.contains(&name) {
        let known = list(standard.iter().copied(), "or");
        let message = format!(
            "{} is no resource here. Use {known}, or a name with a domain.",
            backticked(name)
        );
        let finding = Finding::on_span(RULE.id(), entry.key.span(), message);
        let taken = |meant: &str| entry.key.parent().is_some_and(|amounts| amounts.entry(meant).is_some());
        cx.push(match similar_names(name, standard.iter().copied()).first() {
            Some(&(distance, meant)) if !taken(meant) => finding.with_replacement(entry.key, meant, distance < 2),
            _ => finding,
        });
    }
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
