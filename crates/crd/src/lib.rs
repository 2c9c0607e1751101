//! The one model of a CustomResourceDefinition and its schema, under Kubernetes' own names.
//!
//! Reading never fails, because broken CRDs are normal input: whatever is malformed reads as absent, and unknown fields
//! are dropped. Writing leaves out what is absent, as Go's `omitempty` does, and keeps numbers as they were given.
//!
//! Three things are compiled from this model, all in `manifix_custom`: the types of `manifix_schema`, a `jsonschema`
//! validator, and CEL programs.

mod definition;
mod json;
mod schema;

pub use definition::{
    CustomResourceColumnDefinition, CustomResourceDefinition, CustomResourceDefinitionNames,
    CustomResourceDefinitionSpec, CustomResourceDefinitionVersion, CustomResourceSubresourceScale,
    CustomResourceSubresourceStatus, CustomResourceSubresources, CustomResourceValidation, ObjectMeta, SelectableField,
};
pub use schema::{ExternalDocumentation, JsonSchemaProps, JsonSchemaPropsOrBool, ValidationRule};

/// The fields that every Kubernetes object has, whether its schema lists them or not.
pub const HEADER_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

#[cfg(test)]
mod tests;
