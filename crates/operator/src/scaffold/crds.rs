//! The project's CRDs, and a sample of each.

use manifix_crdgen::{Crd, Options};
use manifix_descriptions::Descriptions;
use manifix_diagnostic::wording::backticked;
use manifix_go::SourceFile;
use serde_json::{Value, json};

use super::{Project, ScaffoldError, names};

/// The CRDs of the project's own Go `files`, that of the reconciled kind first.
pub(super) fn generate(
    project: &Project,
    files: &[SourceFile],
    descriptions: Option<&Descriptions>,
) -> Result<Vec<Crd>, ScaffoldError> {
    let generated = manifix_crdgen::generate(files, &project.options, descriptions);
    if let Some((index, error)) = generated
        .diagnostics
        .iter()
        .find(|(_, diagnostic)| diagnostic.is_error())
    {
        return Err(ScaffoldError::Project(format!(
            "In {}: {}",
            files[*index].path, error.message
        )));
    }
    let mut crds = generated.crds;
    crds.sort_by_key(|crd| crd.value["spec"]["names"]["kind"] != project.kind);
    if crds.is_empty() {
        return Err(ScaffoldError::Project("The types make no CRD.".into()));
    }
    for crd in &crds {
        names::check_plural(crd.value["spec"]["names"]["plural"].as_str().unwrap_or_default())?;
    }
    check_against_source(project, files)?;
    Ok(crds)
}

/// A project with other CRDs than those that the user has seen is worse than none.
fn check_against_source(project: &Project, files: &[SourceFile]) -> Result<(), ScaffoldError> {
    if project.crds.is_empty() {
        return Ok(());
    }
    // The source's CRDs were made without the descriptions of imported types, so these are too.
    let ours = manifix_crdgen::generate(files, &project.options, None).crds;
    for theirs in &project.crds {
        let kind = &theirs["spec"]["names"]["kind"];
        let ours = ours
            .iter()
            .map(|crd| &crd.value)
            .find(|crd| crd["spec"]["names"]["kind"] == *kind);
        if let Some(key) = first_difference(ours.unwrap_or(&Value::Null), theirs, "spec") {
            return Err(ScaffoldError::Project(format!(
                "The project cannot have the same CRD for {}, because {} would differ. It takes the types from each \
                 version's own package, so declare there any that come from another package of yours.",
                backticked(kind.as_str().unwrap_or_default()),
                backticked(key)
            )));
        }
    }
    Ok(())
}

/// The innermost key whose values differ. `key` is that of the two values themselves.
fn first_difference<'a>(ours: &Value, theirs: &'a Value, key: &'a str) -> Option<&'a str> {
    if ours == theirs {
        return None;
    }
    let inner = match theirs {
        // A schema that has another type is told by its field's name, which says more than `type`.
        Value::Object(entries) if ours["type"] == theirs["type"] => entries
            .iter()
            .find_map(|(key, value)| first_difference(&ours[key], value, key)),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(at, item)| first_difference(&ours[at], item, key)),
        _ => None,
    };
    inner.or(Some(key))
}

/// The argument that makes controller-gen generate CRDs with these options.
pub(super) fn generator_argument(options: &Options) -> String {
    let flags = [
        ("generateEmbeddedObjectMeta", options.embedded_object_meta),
        ("allowDangerousTypes", options.allow_floats),
        ("ignoreUnexportedFields", options.ignore_unexported_fields),
    ];
    let mut settings = Vec::from_iter(options.max_desc_len.map(|bytes| format!("maxDescLen={bytes}")));
    settings.extend(
        flags
            .iter()
            .filter(|(_, is_on)| *is_on)
            .map(|(name, _)| format!("{name}=true")),
    );
    if settings.is_empty() {
        "crd".into()
    } else {
        format!("crd:{}", settings.join(","))
    }
}

/// A resource of each version, with the fields that it requires.
pub(super) fn samples(crd: &Value) -> Vec<SourceFile> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let (group, kind) = (text(&crd["spec"]["group"]), text(&crd["spec"]["names"]["kind"]));
    let short_group = group.split('.').next().unwrap_or_default();
    let sample = |version: &Value| {
        let mut alone = crd.clone();
        alone["spec"]["versions"] = json!([version]);
        // A resource without its spec is of no use, even where the schema allows one.
        let schema = &mut alone["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
        if schema["properties"]["spec"].is_object() && schema["required"].is_null() {
            schema["required"] = json!(["spec"]);
        }
        let path = format!(
            "config/samples/{short_group}_{}_{}.yaml",
            text(&version["name"]),
            kind.to_lowercase()
        );
        SourceFile::new(
            path,
            manifix_sample::bare_sample(&alone)
                .map(|sample| sample.text)
                .unwrap_or_default(),
        )
    };
    crd["spec"]["versions"]
        .as_array()
        .into_iter()
        .flatten()
        .map(sample)
        .collect()
}
