use manifix_diagnostic::{Diagnostic, FileDiagnostic};

use super::index::Index;
use super::likeness::likeliest;
use super::members::Request;
use super::source::Placed;
use super::summary::{Class, Scalar, Summary, UnmatchedProbe};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::PortMiss,
    severity: Severity::Warning,
    explanation: "An Ingress, a route, a probe or a monitor asks for a port that is not declared. An Ingress, an \
        HTTPRoute and a ServiceMonitor use the ports of their Service, a PodMonitor those of its Pods, and a probe \
        those of its own container. A monitor's `port` is always a name.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: shop
    ports: [{name: web, containerPort: 8080}]
    readinessProbe:
      httpGet: {port: http}
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: shop
    ports: [{name: web, containerPort: 8080}]
    readinessProbe:
      httpGet: {port: web}
",
};

const NAME_NOT_NUMBER: &str = "A monitor's `port` is the name of a port, not its number.";

pub(super) static HOOKS: &[Hook] = &[];

pub(super) fn check(request: &Request) -> Option<FileDiagnostic> {
    let written = &request.written.text;
    let is_number = is_number(written);
    if is_number && request.from.class == Class::Route {
        return check_route_number(request);
    }
    let holders = request.holders_without(&|holder| holder.has_member_named(written))?;
    if is_number {
        return report_monitor_number(request, &holders);
    }
    let message = format!(
        "No port of {} is named {}.",
        holders[0].description(),
        backticked(written)
    );
    // A monitor does not scrape one port twice.
    let is_used = |name: &str| request.link.members.iter().any(|member| member.text == name);
    request.report(RULE.id(), message, &holders, &is_used)
}

fn is_number(text: &str) -> bool {
    text.parse::<u16>().is_ok()
}

/// Some controllers also take the number of the `targetPort`, so that passes.
fn check_route_number(request: &Request) -> Option<FileDiagnostic> {
    let number = &request.written.text;
    let services = request.holders_without(&|service| service.port_numbered(number).is_some())?;
    let service = services[0];
    let message = format!("The Service {} has no port {number}.", backticked(&service.name.text));
    if let [port] = service.members.as_slice()
        && let Some(only) = &port.number
    {
        return request.report_with_fix(RULE.id(), message, service, only);
    }
    request.report_without_fix(RULE.id(), message, service)
}

fn report_monitor_number(request: &Request, holders: &[&Placed]) -> Option<FileDiagnostic> {
    for holder in holders {
        let Some(port) = holder.port_numbered(&request.written.text) else {
            continue;
        };
        return match &port.name {
            Some(name) => request.report_with_fix(RULE.id(), NAME_NOT_NUMBER.into(), holder, name),
            None => {
                let mut diagnostic = request
                    .from
                    .report(RULE.id(), request.written, NAME_NOT_NUMBER.into())?;
                diagnostic
                    .labels
                    .extend(holder.label(port.number.as_ref()?, "this port needs a `name`"));
                Some(diagnostic)
            }
        };
    }
    request.report(RULE.id(), NAME_NOT_NUMBER.into(), holders, &|_| false)
}

pub(super) fn check_probe(index: &Index, workload: &Placed, probe: &UnmatchedProbe) -> Option<FileDiagnostic> {
    if workload.source.has_errors || index.may_be_supplied(workload, &probe.port.text) {
        return None;
    }
    let message = format!(
        "No port of the container {} is named {}.",
        backticked(&probe.container.text),
        backticked(&probe.port.text)
    );
    let mut diagnostic = workload.report(RULE.id(), &probe.port, message)?;
    let declared: Vec<&Scalar> = probe.declared.iter().collect();
    match likeliest(&probe.port.text, &declared) {
        Some(meant) => {
            diagnostic
                .labels
                .extend(workload.label(declared[meant], "it has this one"));
            diagnostic
                .fixes
                .extend(workload.replacement(&probe.port, &declared[meant].text));
        }
        None => diagnostic
            .labels
            .extend(workload.label(&probe.container, "defined here")),
    }
    Some(diagnostic)
}

impl Summary {
    /// Rewords the error on a number as a monitor's `port`, and drops its fix. In quotes, the number names no port.
    pub fn explain_monitor_ports(&self, diagnostics: &mut [Diagnostic]) {
        let monitors = self.objects.iter().filter(|object| object.class == Class::Monitor);
        let ports = monitors
            .flat_map(|monitor| &monitor.links)
            .flat_map(|link| &link.members);
        // They are in the order of the text.
        let numbers: Vec<&Scalar> = ports.filter(|port| is_number(&port.text)).collect();
        for diagnostic in diagnostics {
            let next = numbers.partition_point(|number| number.span.start < diagnostic.span.start);
            let is_on_number = numbers.get(next).is_some_and(|number| number.span == diagnostic.span);
            if is_on_number && diagnostic.code == RuleCode::WrongType {
                diagnostic.message = NAME_NOT_NUMBER.into();
                diagnostic.fixes.clear();
            }
        }
    }
}

/// A file with a Service `web` that has this port, and an Ingress that asks it for that one.
macro_rules! service_and_ingress {
    ($service_port:literal, $ingress_port:literal) => {
        concat!(
            "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [",
            $service_port,
            "]}\n---\napiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: a}\n\
            spec: {defaultBackend: {service: {name: web, port: ",
            $ingress_port,
            "}}}"
        )
    };
}

pub(super) static CASES: &[Case] = &[
    bad(FILE, service_and_ingress!("{name: web, port: 80}", "{name: http}")),
    bad(FILE, service_and_ingress!("{port: 80}", "{number: 8080}")),
    good(
        FILE,
        service_and_ingress!("{port: 80, targetPort: 8080}", "{number: 8080}"),
    ),
    good(FILE, service_and_ingress!("{port: 80}", "{name: use-annotation}")),
    bad(CONTAINER, "livenessProbe: {tcpSocket: {port: web}}"),
    good(CONTAINER, "livenessProbe: {tcpSocket: {port: 8080}}"),
];
