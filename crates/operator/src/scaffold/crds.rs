//! Generates the project's CRDs, and a sample of each.

use manifix_crd::{CustomResourceDefinition, CustomResourceDefinitionVersion};
use manifix_crdgen::{Crd, Options};
use manifix_descriptions::Descriptions;
use manifix_diagnostic::wording::backticked;
use manifix_go::SourceFile;
use serde_json::Value;

use super::error::ScaffoldError;
use super::names;
use super::project::Project;

/// The CRDs of the project's own Go `files`, that of the reconciled kind first.
pub(super) fn generate(
    project: &Project,
    files: &[SourceFile],
    descriptions: Option<&Descriptions>,
) -> Result<Vec<Crd>, ScaffoldError> {
    let generated = manifix_crdgen::generate(files, &project.options, descriptions);
    for (file, diagnostic) in &generated.diagnostics {
        if diagnostic.is_error() {
            return Err(ScaffoldError::in_generated(&files[*file], &diagnostic.message));
        }
    }
    let mut crds = generated.crds;
    if crds.is_empty() {
        return Err(ScaffoldError::no_crd());
    }
    crds.sort_by_key(|crd| crd.definition.spec.names.kind != project.kind);
    for crd in &crds {
        names::check_plural(&crd.definition.spec.names.plural)?;
    }
    if project.is_from_source() {
        check_same_as_source(project, files)?;
    }
    Ok(crds)
}

/// The user has seen the CRDs of their own files. A project with other CRDs would be worse than none.
fn check_same_as_source(project: &Project, files: &[SourceFile]) -> Result<(), ScaffoldError> {
    // The expected CRDs were made without the descriptions of imported types, so these are too.
    let generated = manifix_crdgen::generate(files, &project.options, None).crds;
    for expected in &project.crds {
        let kind = &expected.spec.names.kind;
        let same_kind = generated.iter().find(|crd| crd.definition.spec.names.kind == *kind);
        let actual = same_kind.map_or(Value::Null, |crd| crd.definition.to_json());
        if let Some(key) = first_difference(&actual, &expected.to_json(), "spec") {
            return Err(ScaffoldError::Project(format!(
                "The project cannot have the same CRD for {}, because {} would differ. It takes the types from each \
                 version's own package, so declare there any that come from another package of yours.",
                backticked(kind),
                backticked(key)
            )));
        }
    }
    Ok(())
}

/// The innermost key whose values differ. `key` is that of the two values themselves.
fn first_difference<'a>(actual: &Value, expected: &'a Value, key: &'a str) -> Option<&'a str> {
    if actual == expected {
        return None;
    }
    let inner_key = match expected {
        // Where the types of two schemas differ, the name of their field says more than `type` would.
        Value::Object(entries) if actual["type"] == expected["type"] => entries
            .iter()
            .find_map(|(key, value)| first_difference(&actual[key], value, key)),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(index, item)| first_difference(&actual[index], item, key)),
        _ => None,
    };
    Some(inner_key.unwrap_or(key))
}

pub(super) fn has_status_subresource(crd: &CustomResourceDefinition, version_name: &str) -> bool {
    let mut versions = crd.spec.versions.iter();
    versions.any(|version| version.name == version_name && version.has_status_subresource())
}

/// The argument that makes controller-gen generate CRDs with these options.
pub(super) fn generator_argument(options: &Options) -> String {
    let mut settings = Vec::new();
    if let Some(length) = options.max_desc_len {
        settings.push(format!("maxDescLen={length}"));
    }
    if options.embedded_object_meta {
        settings.push("generateEmbeddedObjectMeta=true".into());
    }
    if options.allow_floats {
        settings.push("allowDangerousTypes=true".into());
    }
    if options.ignore_unexported_fields {
        settings.push("ignoreUnexportedFields=true".into());
    }
    if settings.is_empty() {
        "crd".into()
    } else {
        format!("crd:{}", settings.join(","))
    }
}

/// A resource of each version, with the fields that it requires.
pub(super) fn samples(crd: &CustomResourceDefinition) -> Vec<SourceFile> {
    let short_group = crd.spec.group.split('.').next().unwrap_or_default();
    let singular = crd.spec.names.kind.to_lowercase();
    let mut files = Vec::new();
    for version in &crd.spec.versions {
        let path = format!("config/samples/{short_group}_{}_{singular}.yaml", version.name);
        files.push(SourceFile::new(path, sample(crd, version.clone())));
    }
    files
}

fn sample(crd: &CustomResourceDefinition, mut version: CustomResourceDefinitionVersion) -> String {
    // A sample without its spec is of no use, even where the schema allows one.
    let schema = &mut version.schema.open_api_v3_schema;
    if schema.property("spec").is_some() && schema.required.is_empty() {
        schema.required.push("spec".into());
    }
    let mut single_version = crd.clone();
    single_version.spec.versions = vec![version];
    let sample = manifix_sample::bare_sample(&single_version);
    sample.map(|sample| sample.text).unwrap_or_default()
}
