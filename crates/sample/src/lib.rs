//! From sample resources to a CRD, and from a CRD to a sample. It works on plain data, and parses no text.

mod compose;
mod fields;
mod infer;
mod minimal;
mod scalars;
mod write;

pub use infer::{InferError, infer};

use manifix_crd::CustomResourceDefinition;
use manifix_custom::FieldError;
use serde_json::json;

use compose::Composer;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// YAML, with the CRD's descriptions as comments.
    pub text: String,
    /// The constraints that it does not meet or that could not be checked. The text names them too.
    pub unmet: Vec<String>,
}

/// A resource of `crd`'s kind, in the stored version if that is served. `None` if no version is.
pub fn sample(crd: &CustomResourceDefinition) -> Option<Sample> {
    make_sample(crd, compose::MAX_OPTIONAL_FIELDS)
}

/// The same with only what the CRD demands, for a controller that acts on it: made-up values may mean nothing.
pub fn bare_sample(crd: &CustomResourceDefinition) -> Option<Sample> {
    make_sample(crd, 0)
}

fn make_sample(crd: &CustomResourceDefinition, max_optional_fields: usize) -> Option<Sample> {
    let served = crd.spec.versions.iter().filter(|version| version.served);
    let version = served.max_by_key(|version| version.storage)?;
    let schema = version.root_schema();
    let kind = &crd.spec.names.kind;

    let mut resource = minimal::resource(schema);
    resource["apiVersion"] = crd.spec.api_version_of(version).into();
    resource["kind"] = kind.as_str().into();
    resource["metadata"] = json!({"name": scalars::resource_name(schema, kind)});

    let composer = Composer::new(version);
    let resource = composer.complete(resource, max_optional_fields);
    let unmet: Vec<_> = composer.validate(&resource).iter().map(FieldError::message).collect();
    let text = write::to_commented_yaml(&resource, schema, &unmet);
    Some(Sample { text, unmet })
}

#[cfg(test)]
mod tests;
