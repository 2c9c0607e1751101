use manifix_diagnostic::Span;
use manifix_schema::{Kind, Schema};

use crate::extension::Extension;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::NotChecked,
    severity: Severity::Info,
    explanation: "The built-in catalogue has no schema for this kind, so only its syntax and `metadata` were checked. \
        Put its CustomResourceDefinition in the same text or in another tab, or give it with `--crd`. The same \
        note marks a CEL rule that manifix cannot evaluate, and a built-in kind such as Event, of which only the \
        structure and `metadata` are checked.",
    bad: "\
apiVersion: shop.example.com/v1
kind: Basket
metadata:
  name: weekly
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: weekly
",
};

#[derive(Hash)]
enum Fault<'a> {
    NoRules { kind: &'a str },
    NoSchema { kind: &'a str, api_version: &'a str },
    SigningRequest,
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        match self {
            Self::NoRules { kind } => format!(
                "Not checked: the server's rules for {}, beyond its structure and `metadata`.",
                backticked(kind)
            ),
            Self::NoSchema { kind, api_version } => format!(
                "Not checked: there is no schema for {} in {}. A valid CRD would give one.",
                backticked(kind),
                backticked(api_version)
            ),
            Self::SigningRequest => "Not checked: the subject and the signature of this request.".into(),
        }
    }
}

/// The built-in kinds whose content the rules cover. Any other gets the note, even one that a new release brings.
/// ServiceAccount has no rules of its own, because the server validates only its metadata.
const COVERED_KINDS: &str = "APIService CSIDriver CSIStorageCapacity CertificateSigningRequest ClusterRole \
    ClusterRoleBinding ConfigMap ControllerRevision CronJob CustomResourceDefinition DaemonSet Deployment DeviceClass \
    EndpointSlice Endpoints FlowSchema HorizontalPodAutoscaler Ingress IngressClass Job Lease LimitRange \
    MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration Namespace NetworkPolicy Node \
    PersistentVolume PersistentVolumeClaim Pod PodDisruptionBudget PodTemplate PriorityClass \
    PriorityLevelConfiguration ReplicaSet ReplicationController ResourceClaim ResourceClaimTemplate ResourceQuota \
    Role RoleBinding RuntimeClass Secret Service ServiceAccount ServiceCIDR StatefulSet StorageClass \
    ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration VolumeAttributesClass";

/// The note for a known kind of which the server checks more than manifix does.
pub(super) fn without_rules(kind: &Kind, span: Span) -> Option<Finding<'_>> {
    // Of a few kinds the catalogue has only the name.
    if kind.root.is_none() {
        let fault = Fault::NoSchema {
            kind: &kind.name,
            api_version: &kind.api_version,
        };
        return Some(Finding::on_span(RULE.id(), span, fault));
    }
    if kind.custom || COVERED_KINDS.split(' ').any(|name| name == kind.name) {
        return None;
    }
    Some(Finding::on_span(RULE.id(), span, Fault::NoRules { kind: &kind.name }))
}

/// The API groups whose kinds may hold CEL: CRDs, admission policies, webhooks and selectors of devices.
const CEL_GROUPS: [&str; 3] = [
    "admissionregistration.k8s.io",
    "apiextensions.k8s.io",
    "resource.k8s.io",
];

/// Whether `text` seems to have an object of a kind that may hold CEL.
pub fn mentions_cel_kind(text: &str) -> bool {
    // This runs on every keystroke, and one character is the quickest thing to look for.
    let mut before_slashes = text.match_indices('/').map(|(slash, _)| &text[..slash]);
    before_slashes.any(|before| CEL_GROUPS.iter().any(|group| before.ends_with(group)))
}

/// Stands in for the rules of those kinds, so that none of them is called valid.
pub(crate) struct CelKindsLeftOut;

impl Extension for CelKindsLeftOut {
    fn check<'a>(&self, _: &'a Schema, object: Node<'a>, kind: &'a Kind, _is_error_free: bool) -> Vec<Finding<'a>> {
        let kind_node = object.get("kind").filter(|_| CEL_GROUPS.contains(&kind.group()));
        let note = kind_node.map(|node| Finding::on_span(RULE.id(), node.span(), Fault::NoRules { kind: &kind.name }));
        Vec::from_iter(note)
    }
}

/// The note for what may be a custom resource, when its CRD is not given.
pub(super) fn without_schema<'a>(kind: Node<'a>, api_version: &'a str) -> Finding<'a> {
    let fault = Fault::NoSchema {
        kind: kind.as_str().unwrap_or_default(),
        api_version,
    };
    Finding::on_span(RULE.id(), kind.span(), fault)
}

/// The note for the `request` of a CertificateSigningRequest, whose signature the server verifies.
pub(crate) fn signing_request<'a>(span: Span) -> Finding<'a> {
    Finding::on_span(RULE.id(), span, Fault::SigningRequest)
}

#[cfg(test)]
mod tests {
    use manifix_schema::{Version, bundled_pack};
    use manifix_yaml::Document;

    use super::*;
    use crate::Checker;

    fn newest() -> Schema {
        Schema::from_pack(bundled_pack(Version::NEWEST)).unwrap()
    }

    #[test]
    fn a_kind_without_rules_is_never_called_valid() {
        let checker = Checker::without_cel_kinds(newest());
        for (manifest, expected) in [
            (
                "{apiVersion: v1, kind: Event, metadata: {name: a}}",
                &["not-checked"][..],
            ),
            (
                "{apiVersion: v1, kind: Event, metadata: {name: a}, count: x}",
                &["not-checked", "wrong-type"],
            ),
            (
                "{apiVersion: v1, kind: EventList, items: [{metadata: {name: a}}]}",
                &["not-checked"],
            ),
            (
                "{apiVersion: events.k8s.io/v1beta1, kind: Event, metadata: {name: a}}",
                &["unserved-version"],
            ),
            ("{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}", &[]),
            (
                "{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: a}, \
                spec: {selectors: [{cel: {expression: 'true'}}]}}",
                &["not-checked"],
            ),
        ] {
            let parsed = Document::parse(manifest, Span::new(0, manifest.len()));
            let codes: Vec<_> = checker
                .check(&parsed)
                .iter()
                .map(|finding| finding.rule.code.as_str())
                .collect();
            assert_eq!(codes, expected, "{manifest}");
        }
    }

    #[test]
    fn every_covered_kind_exists() {
        let schema = newest();
        for name in COVERED_KINDS.split(' ') {
            assert!(schema.served_kinds().any(|kind| kind.name == name), "{name}");
        }
    }
}
