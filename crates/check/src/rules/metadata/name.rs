use super::{METADATA, is_stored};
use crate::rules::network;
use crate::rules::prelude::*;
use crate::rules::workload::frames::{CRON_JOB, JOB, STATEFUL_SET};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidName,
    severity: Severity::Error,
    explanation: "The object's name does not have the form that its kind demands. Most kinds take up to 253 \
        lower-case letters, digits, `-` and `.`. A Namespace, Service or StatefulSet takes 63 and no dots, a Job 63, \
        a CronJob 52. RBAC names are nearly free.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: App_Settings
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: app-settings
",
};

pub(super) static HOOKS: &[Hook] = &[on("*", |cx, object| {
    if !is_stored(cx) || !names_its_kind(cx, object) {
        return;
    }
    let (format, prefix) = (format_of(cx), non_zero_at(object, "metadata.generateName"));
    if let Some((node, prefix)) = prefix.and_then(|node| Some((node, node.as_str()?)))
        && let Err(flaw) = formats::name_prefix(prefix, format)
    {
        cx.refuse(node, &format!("cannot be {}: it {flaw}", backticked(prefix)));
    }
    match (non_zero_at(object, "metadata.name"), prefix) {
        (Some(name), _) => check(cx, name, format),
        (None, Some(prefix)) => {
            let kept: String = prefix.as_str().unwrap_or_default().chars().take(58).collect();
            let generated = kept + "xxxxx";
            if let Err(flaw) = format(&generated).and_then(|()| fits_kind(cx, &generated)) {
                cx.refuse(prefix, &format!("gets five more characters, and then it {flaw}"));
            }
        }
        // The server makes one up.
        (None, None) if cx.kind_name() == "LimitRange" => {}
        (None, None) => _ = cx.require(object, "metadata.name", &[]),
    }
})];

/// Whether it is of a built-in or a custom kind, and not some other YAML.
fn names_its_kind(cx: &Context, object: Node) -> bool {
    cx.kind.is_some()
        || ["apiVersion", "kind"]
            .iter()
            .all(|key| non_zero_at(object, key).is_some_and(|v| cx.is_error_free(v)))
}

fn check<'a>(cx: &mut Context<'a>, node: Node<'a>, format: formats::Format) {
    let Some(name) = node.as_str() else { return };
    let Err(flaw) = format(name).and_then(|()| fits_kind(cx, name)) else {
        return;
    };
    let kind = string_at(cx.root, "kind");
    let finding = Finding::on_span(
        RULE.id(),
        node.headline(),
        format!("{} cannot name a {}: it {flaw}.", backticked(name), backticked(kind)),
    );
    cx.push(finding.with_format_fix(node, format));
}

fn format_of(cx: &Context) -> formats::Format {
    match cx.kind_name() {
        "Service" if !cx.since(36) => formats::dns_1035_label,
        "Service" | "Namespace" => formats::dns_label,
        "StatefulSet" if cx.since(27) => formats::dns_label,
        "Event" if string_at(cx.root, "apiVersion") == "v1" => formats::path_segment,
        "Role"
        | "ClusterRole"
        | "RoleBinding"
        | "ClusterRoleBinding"
        | "PodDisruptionBudget"
        | "APIService"
        | "CertificateSigningRequest"
        | "ClusterTrustBundle"
        | "StorageVersion"
        | "Binding" => formats::path_segment,
        "LeaseCandidate" => formats::data_key,
        "IPAddress" => formats::ip,
        _ => formats::dns_subdomain,
    }
}

/// Some names go on into labels, which are shorter.
fn fits_kind(cx: &Context, name: &str) -> formats::Verdict {
    match cx.kind_name() {
        "CronJob" => formats::at_most(name, 52),
        "Job" if !is_true(cx.root, "spec.manualSelector") => formats::at_most(name, 63),
        _ => Ok(()),
    }
}

const ROLE: Fixture = Fixture(
    "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}}",
    "/metadata",
);
const SERVICE: Fixture = network::SERVICE.at("/metadata");

pub(super) static CASES: &[Case] = &[
    good(METADATA, "name: 1.example"),
    good(METADATA, "name: null, generateName: web-"),
    bad(METADATA, "name: null, generateName: Web-"),
    bad(METADATA, "name: null, generateName: web.-"),
    lacks(METADATA, "name: null"),
    lacks(METADATA, "name: ''"),
    lacks(METADATA.at(""), "metadata: null"),
    bad(METADATA, "name: 7").reported_as(RuleCode::WrongType),
    good(ROLE, "name: 'system:Pod Reader'"),
    bad(ROLE, "name: a/b"),
    bad(SERVICE, "name: a.b"),
    bad(SERVICE, "name: 1st").until(35),
    good(SERVICE, "name: 1st").since(36),
    bad(STATEFUL_SET.at("/metadata"), "name: a.b").since(27),
    good(
        CRON_JOB.at("/metadata"),
        "name: a123456789b123456789c123456789d123456789e123456789f1",
    ),
    bad(
        CRON_JOB.at("/metadata"),
        "name: a123456789b123456789c123456789d123456789e123456789f12",
    ),
    bad(
        JOB.at("/metadata"),
        "name: a123456789b123456789c123456789d123456789e123456789f123456789g123",
    ),
    good(METADATA.at(""), "kind: LimitRange, metadata: null"),
    bad(
        METADATA.at(""),
        "apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: Disk.example.com}, spec: {}",
    ),
];
