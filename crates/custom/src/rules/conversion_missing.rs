use manifix_check::{Finding, extension};
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_yaml::Node;
use serde_json::Value as Json;

use crate::Props;
use crate::props::HEADER;

macro_rules! second_version {
    ($field:literal) => {
        concat!(
            crd!("\n            properties: {workers: {type: integer}}\n"),
            "  - name: v2
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties: {",
            $field,
            ": {type: integer}}\n"
        )
    };
}

pub(super) static RULE: Rule = Rule {
    code: RuleCode::ConversionMissing,
    severity: Severity::Warning,
    explanation: "A CRD serves versions with different fields, and sets no `conversion`. The server then changes \
        only `apiVersion` between them, and silently drops each field that the other version lacks.",
    bad: second_version!("replicas"),
    good: second_version!("workers"),
};

/// controller-gen leaves this annotation on its CRDs, and so does `manifix crd`.
const GENERATOR: &str = "controller-gen.kubebuilder.io/version";

/// An explicit `strategy: None` is taken as meant. A generated CRD gets only a note, because controller-gen cannot
/// write `conversion`, so a project always adds that in another file.
pub(super) fn check<'a>(crd: Node, data: &Json) -> Option<Finding<'a>> {
    let versions = Props(&data["spec"]).list("versions");
    let stored = versions.iter().find(|version| version["storage"] == true)?;
    let written = crd
        .at("spec.versions")
        .filter(|_| crd.at("spec.conversion").is_none())?
        .items();
    written.zip(versions).filter(|(_, version)| version["served"] == true).find_map(|(node, version)| {
        let path = difference(Props::of_version(version), Props::of_version(stored), true)?;
        let [ours, theirs] = [version, stored].map(|version| backticked(Props(version).text("name")));
        let (span, path) = (node.get("name")?.headline(), backticked(path.trim_start_matches('.')));
        let fault = format!("{ours} differs from the stored version {theirs} at {path}");
        if data["metadata"]["annotations"][GENERATOR].is_string() {
            let message = format!(
                "Not checked: {fault}, which needs a `conversion`. A generated CRD gets that from a Kustomize patch."
            );
            return Some(super::finding(extension::rule(RuleCode::NotChecked), span, message));
        }
        let message = format!(
            "{fault}, and the CRD sets no `conversion`, so data is lost between them unless a Kustomize patch adds one."
        );
        Some(super::finding(&RULE, span, message))
    })
}

/// The path of the first field that only one of them keeps, or whose type differs. Limits and prose may differ.
fn difference(a: Props, b: Props, is_resource: bool) -> Option<String> {
    let inner = |a: Option<Props>, b: Option<Props>| difference(a?, b?, false);
    if a.text("type") != b.text("type") {
        return Some(String::new());
    }
    let names = a
        .properties()
        .chain(b.properties().filter(|(name, _)| a.property(name).is_none()));
    let in_fields = names
        .map(|(name, _)| name)
        .find_map(|name| match (a.member(name), b.member(name)) {
            _ if is_resource && HEADER.contains(&name) => None,
            (Some(a), Some(b)) => Some(format!(".{name}{}", difference(a, b, a.is_embedded())?)),
            (None, _) if a.is_open() => None,
            (_, None) if b.is_open() => None,
            _ => Some(format!(".{name}")),
        });
    in_fields.or_else(|| {
        inner(a.items(), b.items())
            .or_else(|| inner(a.values(), b.values()))
            .map(|rest| format!("[]{rest}"))
    })
}
