use manifix_diagnostic::FileDiagnostic;

use super::likeness::have_same_stem;
use super::members::Request;
use super::source::Scope;
use super::summary::Class;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::TargetPortMiss,
    severity: Severity::Warning,
    explanation: "A Service sends its traffic to a port that the Pods it selects do not have. A name must \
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

pub(super) static HOOKS: &[Hook] = &[];

pub(super) fn check(request: &Request) -> Option<FileDiagnostic> {
    match request.written.text.parse() {
        Ok(number) => check_number(request, number),
        Err(_) => check_name(request),
    }
}

fn check_name(request: &Request) -> Option<FileDiagnostic> {
    let name = &request.written.text;
    // What cannot be the name of a port has an error already.
    formats::port_name(name).ok()?;
    let workloads = request.holders_without(&|workload| workload.has_member_named(name))?;
    let message = format!(
        "The Pods of {} have no port named {}.",
        backticked(&workloads[0].name.text),
        backticked(name)
    );
    request.report(RULE.id(), message, &workloads, &|_| false)
}

/// A Pod may listen on a port that it does not declare, so this reports only the clearest case.
fn check_number(request: &Request, number: u16) -> Option<FileDiagnostic> {
    let service = request.from;
    // A headless Service forwards nothing.
    if service.is_headless || request.link.members.len() > 1 || !request.matches.scope.is_near() {
        return None;
    }
    let workloads = request.holders_without(&|workload| workload.mentioned_numbers.contains(&number))?;
    let [workload] = workloads[..] else { return None };
    let [port] = workload.members.as_slice() else {
        return None;
    };
    let declared = port.number.as_ref()?;
    let is_meant = request.matches.scope == Scope::File || have_same_stem(&service.name.text, &workload.name.text);
    // If another Service takes the declared port, this one is for a second port.
    let has_other_service = workload.referrers_of(Class::Service) > 1;
    if !is_meant || has_other_service || declared.text.parse::<u16>().ok()? == number {
        return None;
    }
    let message = format!(
        "Traffic goes to port {number}, but the Pods of {} declare only {}. Make that the `targetPort`.",
        backticked(&workload.name.text),
        backticked(&declared.text)
    );
    let mut diagnostic = service.report(RULE.id(), request.written, message)?;
    diagnostic.labels.extend(workload.label(declared, "the Pods' port"));
    Some(diagnostic)
}

/// A file with a Service that has this port, and a Pod that it selects, whose container has these fields.
macro_rules! service_and_pod {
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
        service_and_pod!(
            "{port: 80, targetPort: http}",
            "ports: [{name: web, containerPort: 80}]"
        ),
    ),
    good(
        FILE,
        service_and_pod!(
            "{port: 80, targetPort: web}",
            "ports: [{name: web, containerPort: 8080}]"
        ),
    ),
    good(FILE, service_and_pod!("{port: 80}", "ports: []")),
    good(
        FILE,
        service_and_pod!("{port: 80}", "args: [--port=80], ports: [{containerPort: 9090}]"),
    ),
];
