use super::{METADATA, is_stored};
use crate::rules::network;
use crate::rules::prelude::*;
use crate::rules::workload::fixtures::{CRON_JOB, JOB, STATEFUL_SET};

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

#[derive(Hash)]
enum Fault<'a> {
    Name {
        name: &'a str,
        kind: &'a str,
        flaw: formats::Flaw,
    },
    /// `generateName` is invalid as it is written.
    Prefix { prefix: &'a str, flaw: formats::Flaw },
    /// The name that the server makes from `generateName` is invalid.
    GeneratedName { flaw: formats::Flaw },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::Name { name, kind, flaw } => {
                format!("{} cannot name a {}: it {flaw}.", backticked(name), backticked(kind))
            }
            Self::Prefix { prefix, flaw } => format!("{subject} cannot be {}: it {flaw}.", backticked(prefix)),
            Self::GeneratedName { flaw } => format!("{subject} gets five more characters, and then it {flaw}."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("*", check_object)];

/// The server cuts a longer `generateName` to this, so that the name fits in 63 characters with its random suffix.
const MAX_PREFIX_CHARS: usize = 58;

fn check_object<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    if !is_stored(cx) || !is_kubernetes_object(cx, object) {
        return;
    }
    let prefix = non_zero_at(object, "metadata.generateName");
    if let Some(prefix) = prefix {
        check_prefix(cx, prefix);
    }
    match (non_zero_at(object, "metadata.name"), prefix) {
        (Some(name), _) => check_name(cx, name),
        (None, Some(prefix)) => check_generated_name(cx, prefix),
        // The server makes up a name for a LimitRange that has none.
        (None, None) if cx.kind_name() == "LimitRange" => {}
        (None, None) => _ = cx.require(object, "metadata.name", &[]),
    }
}

/// Whether it is of a built-in or a custom kind, and not some other YAML.
pub(crate) fn is_kubernetes_object(cx: &Context, object: Node) -> bool {
    let has_valid = |field| non_zero_at(object, field).is_some_and(|value| cx.is_error_free(value));
    cx.kind.is_some() || (has_valid("apiVersion") && has_valid("kind"))
}

fn check_name<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let Some(name) = node.as_str() else { return };
    if let Err(flaw) = validate_name(cx, name) {
        let kind = string_at(cx.root, "kind");
        let finding = cx.finding(node, Fault::Name { name, kind, flaw });
        cx.push(finding.with_format_fix(node, name_format(cx)));
    }
}

fn check_prefix<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let Some(prefix) = node.as_str() else { return };
    if let Err(flaw) = formats::name_prefix(prefix, name_format(cx)) {
        cx.report(node, Fault::Prefix { prefix, flaw });
    }
}

fn check_generated_name<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let prefix = node.as_str().unwrap_or_default();
    let mut name: String = prefix.chars().take(MAX_PREFIX_CHARS).collect();
    // These stand for the random suffix.
    name.push_str("xxxxx");
    if let Err(flaw) = validate_name(cx, &name) {
        cx.report(node, Fault::GeneratedName { flaw });
    }
}

fn validate_name(cx: &Context, name: &str) -> formats::FormatResult {
    let format = name_format(cx);
    format(name)?;
    formats::demand(
        !(cx.since(37) && takes_reserved_name(cx, name)),
        "ends in `.static.k8s.io`, which is reserved for the server's own files",
    )?;
    // A Job's name becomes the value of a label, and a CronJob adds 11 characters to its own to name each Job.
    match cx.kind_name() {
        "CronJob" => formats::at_most(name, 52),
        "Job" if !is_true(cx.root, "spec.manualSelector") => formats::at_most(name, 63),
        _ => Ok(()),
    }
}

/// Whether a webhook configuration, a policy or a binding is named like those that the server loads from files.
pub(crate) fn takes_reserved_name(cx: &Context, name: &str) -> bool {
    name.ends_with(".static.k8s.io")
        && cx
            .kind
            .is_some_and(|kind| kind.group() == "admissionregistration.k8s.io")
}

/// The format that the object's kind demands of its name.
fn name_format(cx: &Context) -> formats::Format {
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
        "" if is_of_openshift_server(string_at(cx.root, "apiVersion")) => formats::path_segment,
        _ => formats::dns_subdomain,
    }
}

/// These groups are served by OpenShift's own API servers and not through CRDs, so they have their own rules for names.
fn is_of_openshift_server(api_version: &str) -> bool {
    let name = api_version.split_once(".openshift.io/").map(|(name, _)| name);
    matches!(name, Some("authorization" | "image" | "oauth" | "user"))
}

const ROLE: Fixture = Fixture(
    "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}}",
    "/metadata",
);
const SERVICE: Fixture = network::SERVICE.at("/metadata");

pub(super) static CASES: &[Case] = &[
    good(METADATA, "name: 1.example"),
    bad(METADATA, "name: null, generateName: web-").reported_as(RuleCode::NamelessObject),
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
    bad(
        METADATA.at(""),
        "apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: Disk.example.com}, spec: {}",
    ),
];
