use super::summary::{Service, Word, Workload};
use crate::rules::prelude::*;
use crate::spelling::similar_names;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::TargetPortMiss,
    severity: Severity::Warning,
    explanation: "A Service sends its traffic to a port that the Pods it selects in this file do not have. A name must \
        be declared by a container. A number need not be, so it is reported only where the Service and the Pod have \
        one port each, and the Pod's spec nowhere mentions the Service's.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports: [{port: 80}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  containers:
  - {name: web, image: shop, ports: [{containerPort: 8080}]}
",
    good: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  containers:
  - {name: web, image: shop, ports: [{containerPort: 8080}]}
",
};

/// It needs two documents, so [`crate::Checker::relate`] takes the place of a hook.
pub(super) static HOOKS: &[Hook] = &[];

/// `selected` is not empty.
pub(super) fn check(service: &Service, selected: &[&Workload], services: &[&Service]) -> Vec<Finding<'static>> {
    let check_target = |target: &Word| match target.text.parse() {
        Ok(number) => by_number(service, target, number, selected, services),
        Err(_) => by_name(target, selected),
    };
    service.targets.iter().filter_map(check_target).collect()
}

fn by_name(target: &Word, selected: &[&Workload]) -> Option<Finding<'static>> {
    let mut declared = selected.iter().flat_map(|workload| &workload.port_names);
    let names = declared.clone().map(|name| name.text.as_str());
    if formats::port_name(&target.text).is_err() || names.clone().any(|name| name == target.text) {
        return None;
    }
    let message = format!(
        "The Pods of {} have no port named {}.",
        backticked(&selected[0].name),
        backticked(&target.text)
    );
    let finding = Finding::on_span(RULE.id(), target.span, message);
    let only = names.clone().next().filter(|_| names.clone().count() == 1);
    let likeliest = similar_names(&target.text, names)
        .first()
        .map(|&(_, name)| name)
        .or(only);
    Some(match declared.find(|name| Some(name.text.as_str()) == likeliest) {
        Some(meant) => target
            .change_to(meant)
            .into_iter()
            .fold(finding.label(meant.span, "they have this one"), Finding::fix),
        None => finding,
    })
}

fn by_number(
    service: &Service,
    target: &Word,
    number: u16,
    selected: &[&Workload],
    services: &[&Service],
) -> Option<Finding<'static>> {
    let [workload] = selected else { return None };
    let [declared] = workload.port_numbers.as_slice() else {
        return None;
    };
    // A headless Service forwards nothing, and where another one takes the declared port, this one is for a second.
    let is_spoken_for = || services.iter().filter(|other| other.selects(workload)).nth(1).is_some();
    if service.is_headless
        || service.targets.len() > 1
        || declared.text == target.text
        || workload.mentioned.contains(&number)
        || is_spoken_for()
    {
        return None;
    }
    let (name, port) = (backticked(&workload.name), backticked(&declared.text));
    let message = format!(
        "Traffic goes to port {number}, but the Pods of {name} declare only {port}. Make that the `targetPort`."
    );
    Some(Finding::on_span(RULE.id(), target.span, message).label(declared.span, "the Pods' port"))
}

macro_rules! pair {
    ($port:literal, $container:literal) => {
        concat!(
            "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {selector: {app: a}, ports: [",
            $port,
            "]}\n---\napiVersion: v1\nkind: Pod\nmetadata: {name: a, labels: {app: a}}\n\
            spec: {containers: [{name: c, image: i, ",
            $container,
            "}]}"
        )
    };
}

pub(super) static CASES: &[Case] = &[
    bad(
        FILE,
        pair!(
            "{port: 80, targetPort: http}",
            "ports: [{name: web, containerPort: 80}]"
        ),
    ),
    good(
        FILE,
        pair!(
            "{port: 80, targetPort: web}",
            "ports: [{name: web, containerPort: 8080}]"
        ),
    ),
    good(FILE, pair!("{port: 80}", "ports: []")),
    good(
        FILE,
        pair!("{port: 80}", "args: [--port=80], ports: [{containerPort: 9090}]"),
    ),
];
