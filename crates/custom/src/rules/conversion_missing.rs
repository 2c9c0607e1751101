use manifix_check::{Finding, Subject, Violation, extension};
use manifix_crd::{CustomResourceDefinition, HEADER_FIELDS, JsonSchemaProps};
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_yaml::Node;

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

#[derive(Hash)]
struct Fault {
    version: String,
    stored_version: String,
    path: String,
    /// controller-gen cannot write `conversion`, so a project always adds that in another file.
    is_generated: bool,
}

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        let version = backticked(&self.version);
        let stored_version = backticked(&self.stored_version);
        let path = backticked(&self.path);
        let difference = format!("{version} differs from the stored version {stored_version} at {path}");
        if self.is_generated {
            format!(
                "Not checked: {difference}, which needs a `conversion`. A generated CRD gets that from a Kustomize \
                 patch."
            )
        } else {
            format!(
                "{difference}, and the CRD sets no `conversion`, so data is lost between them unless a Kustomize patch \
                 adds one."
            )
        }
    }
}

/// Reports the first served version that differs from the stored one. A generated CRD gets only a note.
pub(super) fn check<'a>(crd: Node, model: &CustomResourceDefinition) -> Option<Finding<'a>> {
    // Even an explicit `strategy: None` is taken as meant.
    if crd.at("spec.conversion").is_some() {
        return None;
    }
    let stored = model.spec.versions.iter().find(|version| version.storage)?;
    let is_generated = model
        .metadata
        .annotations
        .contains_key(CustomResourceDefinition::GENERATOR_ANNOTATION);
    let rule = if is_generated {
        extension::rule(RuleCode::NotChecked).id()
    } else {
        RULE.id()
    };

    for (node, version) in crd.at("spec.versions")?.items().zip(&model.spec.versions) {
        if version.served
            && let Some(path) = first_difference(version.root_schema(), stored.root_schema(), true)
            && let Some(name) = node.get("name")
        {
            let fault = Fault {
                version: version.name.clone(),
                stored_version: stored.name.clone(),
                path: path.trim_start_matches('.').to_owned(),
                is_generated,
            };
            return Some(Finding::on_span(rule, name.primary_span(), fault));
        }
    }
    None
}

/// The path of the first field that only one of the schemas keeps, or whose type differs, such as `.ports[].name`.
/// Limits and descriptions may differ.
fn first_difference(a: &JsonSchemaProps, b: &JsonSchemaProps, is_resource: bool) -> Option<String> {
    if a.type_name() != b.type_name() {
        return Some(String::new());
    }
    let only_in_b = b.properties.keys().filter(|name| a.property(name).is_none());
    for name in a.properties.keys().chain(only_in_b) {
        if is_resource && HEADER_FIELDS.contains(&name.as_str()) {
            continue;
        }
        if let Some(rest) = difference_in_field(a, b, name) {
            return Some(format!(".{name}{rest}"));
        }
    }
    for elements in [a.items().zip(b.items()), a.map_values().zip(b.map_values())] {
        if let Some((a, b)) = elements
            && let Some(rest) = first_difference(a, b, false)
        {
            return Some(format!("[]{rest}"));
        }
    }
    None
}

/// The path of a difference below the field `name`. It is empty if the field itself differs.
fn difference_in_field(a: &JsonSchemaProps, b: &JsonSchemaProps, name: &str) -> Option<String> {
    match (a.member(name), b.member(name)) {
        (Some(a), Some(b)) => first_difference(a, b, a.x_embedded_resource),
        (None, _) if a.keeps_unknown_fields() => None,
        (_, None) if b.keeps_unknown_fields() => None,
        _ => Some(String::new()),
    }
}
