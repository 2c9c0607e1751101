//! From sample resources to a CRD, and from a CRD to a sample. Works on plain data, and reads no text.

mod compose;
mod infer;
mod scalars;
mod write;

pub use infer::{InferError, infer};

use manifix_custom::{Props, Validator};
use manifix_schema::Version;
use serde_json::{Value as Json, json};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// YAML, with the CRD's descriptions as comments.
    pub text: String,
    /// The constraints that it does not meet or that could not be checked. The text names them too.
    pub unmet: Vec<String>,
}

/// A resource of `crd`'s kind, in the stored version if that is served. `None` if no version is.
pub fn sample(crd: &Json) -> Option<Sample> {
    make(crd, compose::MAX_OPTIONAL)
}

/// The same with only what the CRD demands, for a controller that acts on it: made-up values may mean nothing.
pub fn bare_sample(crd: &Json) -> Option<Sample> {
    make(crd, 0)
}

fn make(crd: &Json, optional_fields: usize) -> Option<Sample> {
    let spec = Props(&crd["spec"]);
    let served = spec.list("versions").iter().filter(|version| version["served"] == true);
    let version = served.max_by_key(|version| version["storage"] == true)?;
    let (schema, kind) = (Props::of_version(version), spec.0["names"]["kind"].as_str()?);
    let header = json!({
        "apiVersion": format!("{}/{}", spec.text("group"), Props(version).text("name")),
        "kind": kind,
        "metadata": {"name": scalars::name(schema, kind)},
    });
    let validator = Validator::new(schema, Version::NEWEST);
    let judge = |object: &Json| validator.resource(object.clone(), &version["subresources"]);
    let object = compose::resource(header, schema, &judge, optional_fields);
    let unmet: Vec<_> = judge(&object).iter().map(|violation| violation.sentence("")).collect();
    Some(Sample {
        text: write::commented(&object, schema, &unmet),
        unmet,
    })
}

#[cfg(test)]
mod tests;
