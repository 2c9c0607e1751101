use super::spec::containers;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DuplicateContainer,
    severity: Severity::Error,
    explanation: "Each container of a Pod needs a name of its own. Init containers count too.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
  - name: web
    image: fluent/fluent-bit:3.1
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
  - name: logs
    image: fluent/fluent-bit:3.1
",
};

pub(super) static HOOKS: &[Hook] = &[on("PodSpec", check_container_names)];

fn check_container_names<'a>(cx: &mut Context<'a>, pod: Node<'a>) {
    let names = containers(pod).filter_map(|container| container.get("name"));
    cx.unique(names, "container name");
}

pub(super) static CASES: &[Case] = &[
    bad(POD, "initContainers: [{name: c, image: i}]"),
    good(POD, "initContainers: [{name: setup, image: i}]"),
    lacks(POD, "initContainers: [{image: i}]"),
];
