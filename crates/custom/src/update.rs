//! Validates a custom resource as an update of the one that is stored.

use manifix_crd::{CustomResourceDefinitionVersion, HEADER_FIELDS, JsonSchemaProps};
use manifix_diagnostic::{RuleCode, Span};
use manifix_schema::{Kind, Version};
use manifix_yaml::Node;
use serde_json::Value as Json;

use crate::defaulting::apply_defaults;
use crate::error::{FieldError, Problem};
use crate::{InstalledCrds, Validator, rules};

/// Validates the updates of one version of one custom kind.
#[derive(Clone, Copy)]
pub struct UpdateValidator<'a> {
    validator: &'a Validator,
    version: &'a CustomResourceDefinitionVersion,
}

impl<'a> UpdateValidator<'a> {
    /// `None` for a kind without a CRD, such as one of the built-in catalogue.
    pub fn of(crds: &'a InstalledCrds, kind: &Kind, release: Version) -> Option<Self> {
        let (validator, version) = crds.compiled(kind, release)?;
        Some(Self { validator, version })
    }

    /// A resource as the server reads it: without the fields that its schema lacks, and with its defaults.
    pub fn read(self, mut resource: Json) -> Json {
        let schema = self.version.root_schema();
        prune(&mut resource, schema, &HEADER_FIELDS);
        apply_defaults(&mut resource, schema);
        resource
    }

    /// What would be wrong with `resource` if it were new.
    pub fn on_creation(self, resource: Json) -> Vec<FieldError> {
        self.validator.validate_resource(resource, self.version)
    }

    /// What is wrong with `updated` in the place of `stored`, which has been [read](Self::read).
    pub fn on_update(self, updated: Json, stored: &Json) -> Vec<FieldError> {
        let mut updated = self.read(updated);
        if self.version.has_status_subresource()
            && let Some(fields) = updated.as_object_mut()
        {
            match stored.get("status") {
                Some(status) => fields.insert("status".into(), status.clone()),
                None => fields.remove("status"),
            };
        }
        self.validator.validate_update(&updated, stored, self.version)
    }
}

impl FieldError {
    /// The rule that it is reported under.
    pub fn code(&self) -> RuleCode {
        match self.problem {
            Problem::UnknownField => RuleCode::UnknownField,
            Problem::MissingField(_) => RuleCode::MissingField,
            Problem::Constraint(_) => RuleCode::SchemaConstraint,
            Problem::Duplicate(_) => RuleCode::RepeatedListKey,
            Problem::Rule(_) => RuleCode::CelRule,
            Problem::NotChecked(_) => RuleCode::NotChecked,
        }
    }

    /// What is underlined for it in a new `resource`.
    pub fn span_in(self, resource: Node) -> Option<Span> {
        let findings = rules::resource::findings(resource, vec![self]);
        Some(findings.first()?.span)
    }
}

/// Drops the fields that `schema` lacks, other than the `kept` ones at its top.
fn prune(value: &mut Json, schema: &JsonSchemaProps, kept: &[&str]) {
    match value {
        Json::Object(fields) => {
            let kept = if schema.x_embedded_resource {
                &HEADER_FIELDS
            } else {
                kept
            };
            if !schema.keeps_unknown_fields() {
                fields.retain(|key, _| kept.contains(&key.as_str()) || schema.member(key).is_some());
            }
            for (key, field) in fields {
                if let Some(member) = schema.member(key)
                    && !kept.contains(&key.as_str())
                {
                    prune(field, member, &[]);
                }
            }
        }
        Json::Array(items) if !schema.keeps_unknown_fields() => {
            for item in items {
                prune(item, schema.items().unwrap_or(JsonSchemaProps::empty()), &[]);
            }
        }
        _ => {}
    }
}
