//! `manifix crd`, `sample` and `rbac`. Standard output gets the YAML, and nothing if there is an error.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use manifix_diagnostic::RuleCode;
use manifix_engine::{
    CrdOptions, Descriptions, Diagnostic, Engine, Generated, SourceFile, Version, generate_roles, is_go,
};
use serde_json::json;

use crate::args::{CrdArgs, RbacArgs, SampleArgs};
use crate::cluster::built_in;
use crate::outcome::Outcome;
use crate::source::{self, Source};
use crate::{excerpt, terminal};

pub(crate) fn crds(args: &CrdArgs) -> Result<Outcome> {
    let options = args.options();
    let engine = built_in(Version::NEWEST)?;
    check_names(&engine, &options)?;
    let mut files = read(&args.paths, source::MANIFESTS_AND_GO)?;
    // An operator's folder holds its manifests too.
    if files.iter().any(is_go) {
        files.retain(is_go);
    }
    let generated = engine.generate_crds(&files, &options, Some(&descriptions()?));
    print(
        &files,
        &generated,
        "found no kind: no struct that embeds `TypeMeta` and `ObjectMeta`, and no sample resource",
    )
}

/// Each name is put in an otherwise sound CRD, so that the server's own rules judge it.
fn check_names(engine: &Engine, options: &CrdOptions) -> Result<()> {
    let names = [
        ("--group", &options.group, "/spec/group"),
        ("--version", &options.version, "/spec/versions/0/name"),
        ("--kind", &options.kind, "/spec/names/kind"),
    ];
    let given = names
        .into_iter()
        .filter_map(|(flag, name, place)| Some((flag, name.as_deref().filter(|name| !name.is_empty())?, place)));
    for (flag, name, place) in given {
        let schema = json!({"openAPIV3Schema": {"type": "object"}});
        let mut crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": "apps.example.com"},
            "spec": {
                "group": "example.com",
                "names": {"kind": "App", "plural": "apps"},
                "scope": "Namespaced",
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
            },
        });
        crd.pointer_mut(place).into_iter().for_each(|slot| *slot = name.into());
        let text = manifix_yaml::emit::document(&crd);
        // Another group no longer fits `metadata.name`, and a reserved one may have its approval from a marker.
        let is_about_it = |found: &&Diagnostic| {
            found.is_error() && found.code != RuleCode::UnapprovedGroup && found.span.of(&text) != "apps.example.com"
        };
        if let Some(error) = engine.check(&text).iter().find(is_about_it) {
            bail!("the server would refuse this {flag}. {}", error.message);
        }
    }
    Ok(())
}

pub(crate) fn samples(args: &SampleArgs) -> Result<Outcome> {
    let file = Source::read(&args.path)?.file;
    let generated = built_in(Version::NEWEST)?.generate_samples(&file);
    print(
        &[file],
        &generated,
        "found no CRD of apiextensions.k8s.io/v1 with a served version",
    )
}

pub(crate) fn roles(args: &RbacArgs) -> Result<Outcome> {
    let files = read(&args.paths, source::GO)?;
    print(
        &files,
        &generate_roles(&files, &args.role_name),
        "found no +kubebuilder:rbac marker that controller-gen would read",
    )
}

pub(crate) fn descriptions() -> Result<Descriptions> {
    Ok(Descriptions::from_table(manifix_descriptions::BUNDLED)?)
}

/// Output from only some of the files would pass for the whole, so any that cannot be read ends the run.
fn read(paths: &[PathBuf], endings: &[&str]) -> Result<Vec<SourceFile>> {
    source::read_all(paths, endings)
        .map(|source| Ok(source?.file))
        .collect()
}

fn print(files: &[SourceFile], generated: &Generated, if_nothing: &str) -> Result<Outcome> {
    let mut log = anstream::stderr();
    for (file, diagnostics) in files.iter().zip(&generated.diagnostics) {
        excerpt::print(&mut log, &file.path, &file.text, diagnostics)?;
    }
    if generated.has_errors() {
        return Ok(Outcome::Errors);
    }
    ensure!(!generated.documents.is_empty(), "{if_nothing}");
    for assumption in &generated.assumptions {
        terminal::note(&format!("assumed: {assumption}"))?;
    }
    terminal::print_data(&generated.text())?;
    Ok(Outcome::Clean)
}
