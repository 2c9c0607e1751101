//! Makes a CRD of a group's shared types.

use manifix_crd::{CustomResourceDefinition, CustomResourceDefinitionVersion, JsonSchemaProps, JsonSchemaPropsOrBool};

use crate::format::{Field, Kind, Schemas, Type, TypeId};

impl Schemas {
    pub(crate) fn crd(&self, group: &str, kind: &Kind) -> CustomResourceDefinition {
        let resources: Vec<_> = self.resources.iter().filter(|found| found.kind == kind.name).collect();
        let plural = resources.first().map_or("", |resource| &resource.plural);
        let mut crd = CustomResourceDefinition::new(group, &kind.name, plural);
        // A kind can change its scope between versions. A namespace is then never taken for a mistake.
        if !resources.is_empty() && resources.iter().all(|resource| !resource.is_namespaced) {
            crd.spec.scope = "Cluster".into();
        }

        let newest = kind.versions.iter().max_by_key(|version| priority(version));
        for name in &kind.versions {
            let mut version = CustomResourceDefinitionVersion::new(name);
            version.storage = Some(name) == newest;
            if let Some(resource) = resources.iter().find(|resource| resource.version == *name) {
                version.schema.open_api_v3_schema = self.schema(resource.root);
                if resource.has_status_subresource {
                    version.enable_status_subresource();
                }
            }
            crd.spec.versions.push(version);
        }
        crd
    }

    fn schema(&self, id: TypeId) -> JsonSchemaProps {
        match self.types.get(id).unwrap_or(&Type::Any) {
            Type::Any => JsonSchemaProps {
                x_preserve_unknown_fields: true,
                ..JsonSchemaProps::default()
            },
            Type::Boolean => JsonSchemaProps::of_type("boolean"),
            Type::Integer => JsonSchemaProps::of_type("integer"),
            Type::Number => JsonSchemaProps::of_type("number"),
            Type::String => JsonSchemaProps::of_type("string"),
            Type::IntOrString => JsonSchemaProps {
                x_int_or_string: true,
                ..JsonSchemaProps::default()
            },
            Type::Enum(values) => JsonSchemaProps {
                r#enum: Some(values.iter().map(|value| value.as_str().into()).collect()),
                ..JsonSchemaProps::of_type("string")
            },
            Type::List(item) => JsonSchemaProps {
                items: Some(Box::new(self.schema(*item))),
                ..JsonSchemaProps::of_type("array")
            },
            Type::Map(value) => JsonSchemaProps {
                additional_properties: Some(JsonSchemaPropsOrBool::Schema(Box::new(self.schema(*value)))),
                ..JsonSchemaProps::of_type("object")
            },
            Type::Object(fields) => self.object(fields),
            Type::OpenObject(fields) => JsonSchemaProps {
                x_preserve_unknown_fields: true,
                ..self.object(fields)
            },
        }
    }

    fn object(&self, fields: &[Field]) -> JsonSchemaProps {
        let mut object = JsonSchemaProps::of_type("object");
        for field in fields {
            let mut schema = self.schema(field.ty);
            if let Some(text) = field.description.and_then(|id| self.texts.get(id)) {
                schema.description.clone_from(text);
            }
            if field.required {
                object.required.push(field.name.clone());
            }
            object.properties.insert(field.name.clone(), Box::new(schema));
        }
        object
    }
}

/// Kubernetes' order of versions: stable ones above betas above alphas, and then by their numbers.
fn priority(version: &str) -> (u8, Vec<u32>) {
    let stability = match version {
        _ if version.contains("alpha") => 0,
        _ if version.contains("beta") => 1,
        _ => 2,
    };
    let numbers = version.split(char::is_alphabetic).filter_map(|part| part.parse().ok());
    (stability, numbers.collect())
}
