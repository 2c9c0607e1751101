//! The server's steps for a new custom resource, on plain data.

use manifix_schema::Version;
use serde_json::Value as Json;

use crate::constraints::Constraints;
use crate::violation::{Problem, Step, Violation};
use crate::{Props, cel, shape};

/// The first release in which CEL rules are on by default.
pub(crate) const CEL_SINCE: Version = Version::v1(25);

/// Judges values by one schema.
pub struct Validator {
    schema: Json,
    constraints: Constraints,
    version: Version,
}

impl Validator {
    pub fn new(schema: Props, version: Version) -> Self {
        Self {
            schema: schema.0.clone(),
            constraints: Constraints::new(schema, version),
            version,
        }
    }

    /// Judges a whole resource. `subresources` are those of the CRD's version.
    pub fn resource(&self, mut object: Json, subresources: &Json) -> Vec<Violation> {
        let mut found = Vec::new();
        shape::apply_defaults(&mut object, Props(&self.schema));
        let Some(fields) = object.as_object_mut() else {
            return found;
        };
        if subresources["status"].is_object() {
            fields.remove("status");
        }
        if let Some(Json::Object(metadata)) = fields.get_mut("metadata")
            && let Some(prefix) = metadata.get("generateName").and_then(Json::as_str)
        {
            let generated = format!("{prefix}xxxxx");
            metadata.entry("name").or_insert(generated.into());
        }
        found.extend(negative_replicas(&object, &subresources["scale"]));
        self.judge(&object, true, found)
    }

    /// Judges a value as it is, without filling in defaults.
    pub fn value(&self, value: &Json) -> Vec<Violation> {
        self.judge(value, false, Vec::new())
    }

    fn judge(&self, value: &Json, is_resource: bool, mut found: Vec<Violation>) -> Vec<Violation> {
        let schema = Props(&self.schema);
        shape::check(value, schema, is_resource, &mut found);
        self.constraints.check(value, schema, &mut found);
        if self.version >= CEL_SINCE {
            cel::check(value, schema, &mut found);
        }
        found
    }
}

fn negative_replicas(object: &Json, scale: &Json) -> Option<Violation> {
    let keys = scale["specReplicasPath"].as_str()?.split('.').skip(1);
    let replicas = keys.clone().try_fold(object, |map, key| map.get(key))?;
    let path: Vec<_> = keys.map(|key| Step::Key(key.to_owned())).collect();
    let predicate = format!("counts replicas, so it must be a whole number from 0 to {}", i32::MAX);
    (!replicas
        .as_i64()
        .is_some_and(|count| (0..=i32::MAX.into()).contains(&count)))
    .then(|| Violation::new(&path, Problem::Constraint(predicate)))
}
