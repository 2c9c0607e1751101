//! `manifix crd`, `sample` and `rbac`. Standard output gets the YAML, and nothing if there is an error.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use manifix_engine::{Descriptions, Engine, Generated, SourceFile, Version, generate_crds, generate_roles, is_go};

use crate::args::{CrdArgs, RbacArgs, SampleArgs};
use crate::excerpt::{self, printable};
use crate::outcome::Outcome;
use crate::source::{self, Source};

pub(crate) fn crds(args: &CrdArgs) -> Result<Outcome> {
    let mut files = read(&args.paths, source::MANIFESTS_AND_GO)?;
    // An operator's folder holds its manifests too.
    if files.iter().any(is_go) {
        files.retain(is_go);
    }
    let generated = generate_crds(&files, &args.options(), Some(&descriptions()?));
    print(
        &files,
        &generated,
        "found no kind: no struct that embeds `TypeMeta` and `ObjectMeta`, and no sample resource",
    )
}

pub(crate) fn samples(args: &SampleArgs) -> Result<Outcome> {
    let file = Source::read(&args.path)?.file;
    let generated = Engine::new(manifix_schema::bundled_pack(Version::NEWEST))?.generate_samples(&file);
    print(&[file], &generated, "found no CRD of apiextensions.k8s.io/v1 with a served version")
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
    source::read_all(paths, endings).map(|source| Ok(source?.file)).collect()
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
        writeln!(log, "assumed: {}", printable(&assumption.to_string()))?;
    }
    io::stdout().write_all(generated.text().as_bytes())?;
    Ok(Outcome::Clean)
}
