use manifix_diagnostic::Span;

use super::in_file::{FileObjects, InFile};
use super::summary::{Scalar, Service, Workload};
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

#[derive(Hash)]
enum Fault<'s> {
    UnknownName {
        workload: &'s str,
        name: &'s str,
    },
    OtherNumber {
        workload: &'s str,
        number: u16,
        declared: &'s str,
    },
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        match self {
            Self::UnknownName { workload, name } => {
                format!(
                    "The Pods of {} have no port named {}.",
                    backticked(workload),
                    backticked(name)
                )
            }
            Self::OtherNumber {
                workload,
                number,
                declared,
            } => format!(
                "Traffic goes to port {number}, but the Pods of {} declare only {}. Make that the `targetPort`.",
                backticked(workload),
                backticked(declared)
            ),
        }
    }
}

/// It needs two documents, so [`crate::Checker::relate`] takes the place of a hook.
pub(super) static HOOKS: &[Hook] = &[];

/// Checks a Service against the workloads that it has `selected`, of which there is at least one.
pub(super) fn check<'s>(
    service: &InFile<'s, Service>,
    selected: &[&InFile<'s, Workload>],
    objects: &FileObjects,
) -> Vec<Finding<'s>> {
    let mut findings = Vec::new();
    for target in &service.value.target_ports {
        let finding = match (target.text.parse::<u16>(), selected) {
            (Ok(number), [workload]) => check_number(service, target, number, workload, objects),
            (Ok(_), _) => None,
            (Err(_), _) => check_name(service, target, selected),
        };
        findings.extend(finding);
    }
    findings
}

fn check_name<'s>(
    service: &InFile<Service>,
    target: &'s Scalar,
    selected: &[&InFile<'s, Workload>],
) -> Option<Finding<'s>> {
    let declared: Vec<&str> = selected
        .iter()
        .flat_map(|workload| &workload.value.port_names)
        .map(|name| name.text.as_str())
        .collect();
    // What cannot be the name of a port has an error already.
    if formats::port_name(&target.text).is_err() || declared.contains(&target.text.as_str()) {
        return None;
    }
    let fault = Fault::UnknownName {
        workload: &selected[0].value.name,
        name: &target.text,
    };
    let mut finding = Finding::on_span(RULE.id(), service.locate(target.span)?, fault);
    if let Some(meant) = likeliest_name(&target.text, &declared) {
        finding = finding.label(first_declaration(meant, selected)?, "they have this one");
        finding.fixes.extend(service.replacement(target, meant));
    }
    Some(finding)
}

/// The declared name that is most like `written`, or else the only one.
fn likeliest_name<'s>(written: &str, declared: &[&'s str]) -> Option<&'s str> {
    if let [only] = declared {
        return Some(only);
    }
    let similar = similar_names(written, declared.iter().copied());
    similar.first().map(|&(_, name)| name)
}

/// Where in the file one of `workloads` first has a port of this name.
fn first_declaration(name: &str, workloads: &[&InFile<Workload>]) -> Option<Span> {
    workloads.iter().find_map(|workload| {
        let declared = workload
            .value
            .port_names
            .iter()
            .find(|declared| declared.text == name)?;
        workload.locate(declared.span)
    })
}

/// A Pod may listen on a port that it does not declare, so this reports only the clearest case.
fn check_number<'s>(
    service: &InFile<Service>,
    target: &Scalar,
    number: u16,
    workload: &InFile<'s, Workload>,
    objects: &FileObjects,
) -> Option<Finding<'s>> {
    let [declared] = workload.value.port_numbers.as_slice() else {
        return None;
    };
    // A headless Service forwards nothing.
    if service.value.is_headless || service.value.target_ports.len() > 1 {
        return None;
    }
    if declared.text == target.text || workload.value.mentioned_numbers.contains(&number) {
        return None;
    }
    // If another Service takes the declared port, this one is for a second port.
    let selecting_services = objects
        .services
        .iter()
        .filter(|other| other.value.selects(workload.value));
    if selecting_services.take(2).count() > 1 {
        return None;
    }
    let fault = Fault::OtherNumber {
        workload: &workload.value.name,
        number,
        declared: &declared.text,
    };
    let finding = Finding::on_span(RULE.id(), service.locate(target.span)?, fault);
    Some(finding.label(workload.locate(declared.span)?, "the Pods' port"))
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
