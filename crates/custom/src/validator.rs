//! The steps by which the server validates a custom resource, on plain data.

use std::sync::OnceLock;

use manifix_crd::{CustomResourceDefinitionVersion, JsonSchemaProps};
use manifix_schema::Version;
use serde_json::{Map, Value as Json};

use crate::cel::Rules;
use crate::constraints::Constraints;
use crate::correlation::Earlier;
use crate::defaulting::apply_defaults;
use crate::error::{Constraint, FieldError, PathSegment, Problem};
use crate::{cel, structural};

/// Validates values against one schema, as one release of Kubernetes would.
pub struct Validator {
    schema: JsonSchemaProps,
    constraints: Constraints,
    release: Version,
    /// Compiled on first use, for whole resources and for other values.
    rules_of_resource: OnceLock<Rules>,
    rules_of_value: OnceLock<Rules>,
}

impl Validator {
    pub fn new(schema: &JsonSchemaProps, release: Version) -> Self {
        Self {
            schema: schema.clone(),
            constraints: Constraints::compile(schema, release),
            release,
            rules_of_resource: OnceLock::new(),
            rules_of_value: OnceLock::new(),
        }
    }

    /// Validates a whole resource, after filling in its defaults. `version` is the one whose schema this validator has.
    pub fn validate_resource(&self, mut resource: Json, version: &CustomResourceDefinitionVersion) -> Vec<FieldError> {
        apply_defaults(&mut resource, &self.schema);
        let Some(fields) = resource.as_object_mut() else {
            return Vec::new();
        };
        if version.has_status_subresource() {
            fields.remove("status");
        }
        generate_name(fields);

        let mut errors = Vec::from_iter(check_replicas(&resource, version));
        structural::check_resource(&resource, &self.schema, &mut errors);
        self.check_constraints_and_rules(&resource, self.rules_of_resource(), &mut errors);
        errors
    }

    /// Validates a resource that is to replace `stored`. Both have their defaults.
    pub(crate) fn validate_update(
        &self,
        updated: &Json,
        stored: &Json,
        version: &CustomResourceDefinitionVersion,
    ) -> Vec<FieldError> {
        let earlier = Earlier::of_resource(stored, self.release);
        let mut errors = Vec::from_iter(check_replicas(updated, version));
        structural::check_resource(updated, &self.schema, &mut errors);
        self.constraints.check(updated, &self.schema, &mut errors);
        errors.retain(|error| !earlier.excuses(error, updated, &self.schema));

        // Repeated items are let through everywhere once the stored object has any.
        let is_duplicate = |error: &FieldError| matches!(error.problem, Problem::Duplicate(_));
        let mut stored_errors = Vec::new();
        structural::check_resource(stored, &self.schema, &mut stored_errors);
        if stored_errors.iter().any(is_duplicate) {
            errors.retain(|error| !is_duplicate(error));
        }

        if self.release >= cel::ENABLED_SINCE {
            cel::check(updated, earlier, &self.schema, self.rules_of_resource(), &mut errors);
        }
        errors
    }

    /// Validates a value as it is, without filling in defaults.
    pub fn validate_value(&self, value: &Json) -> Vec<FieldError> {
        let mut errors = Vec::new();
        structural::check_value(value, &self.schema, &mut errors);
        let rules = self.rules_of_value.get_or_init(|| Rules::compile(&self.schema, false));
        self.check_constraints_and_rules(value, rules, &mut errors);
        errors
    }

    fn rules_of_resource(&self) -> &Rules {
        self.rules_of_resource
            .get_or_init(|| Rules::compile(&self.schema, true))
    }

    fn check_constraints_and_rules(&self, value: &Json, rules: &Rules, errors: &mut Vec<FieldError>) {
        self.constraints.check(value, &self.schema, errors);
        if self.release >= cel::ENABLED_SINCE {
            cel::check(value, Earlier::NONE, &self.schema, rules, errors);
        }
    }
}

/// The server makes a name from `generateName` and five random characters before it validates.
fn generate_name(resource: &mut Map<String, Json>) {
    if let Some(Json::Object(metadata)) = resource.get_mut("metadata")
        && let Some(prefix) = metadata.get("generateName").and_then(Json::as_str)
    {
        let generated = format!("{prefix}xxxxx");
        metadata.entry("name").or_insert(generated.into());
    }
}

/// The field that the scale subresource reads must be a 32-bit number that is not negative.
fn check_replicas(resource: &Json, version: &CustomResourceDefinitionVersion) -> Option<FieldError> {
    let written_path = &version.scale_subresource()?.spec_replicas_path;
    if written_path.is_empty() {
        return None;
    }
    let mut path = Vec::new();
    let mut replicas = resource;
    // The path starts with a dot.
    for key in written_path.split('.').skip(1) {
        replicas = replicas.get(key)?;
        path.push(PathSegment::Key(key.to_owned()));
    }
    let allowed = 0..=i64::from(i32::MAX);
    if replicas.as_i64().is_some_and(|count| allowed.contains(&count)) {
        return None;
    }
    Some(FieldError::new(&path, Problem::Constraint(Constraint::Replicas)))
}
