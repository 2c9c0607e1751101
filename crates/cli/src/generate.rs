//! `manifix crd`, `sample` and `rbac`. Standard output gets the YAML, and nothing if there is an error.

use anyhow::{Result, bail, ensure};
use manifix_engine::{CrdName, Generated, Language, Version, Workspace};

use crate::args::{CrdArgs, RbacArgs, SampleArgs};
use crate::outcome::Outcome;
use crate::search::{self, Search};
use crate::source::Source;
use crate::terminal;

pub(crate) fn crds(args: &CrdArgs) -> Result<Outcome> {
    let mut workspace = Workspace::bundled(Version::NEWEST).with_bundled_descriptions();
    workspace.set_crd_options(args.options());
    if let Some((name, reason)) = workspace.refused_crd_name() {
        let flag = match name {
            CrdName::Group => "--group",
            CrdName::Version => "--version",
            CrdName::Kind => "--kind",
        };
        bail!("the server would refuse this {flag}. {reason}");
    }
    // Output from only some of the files would pass for the whole, so one that cannot be read ends the run.
    for path in &args.paths {
        for source in Search::for_all(search::MANIFESTS_AND_GO).read(path) {
            workspace.add(source?.to_file());
        }
    }
    let if_nothing = "found no kind: no struct that embeds `TypeMeta` and `ObjectMeta`, and no sample resource";
    print(&workspace, workspace.generate_crds(), if_nothing)
}

pub(crate) fn samples(args: &SampleArgs) -> Result<Outcome> {
    let mut workspace = Workspace::bundled(Version::NEWEST);
    let file = workspace.add(Source::read(&args.path)?.to_file().with_language(Language::Yaml));
    let if_nothing = "found no CRD of apiextensions.k8s.io/v1 with a served version";
    print(&workspace, &workspace.generate_samples(file), if_nothing)
}

pub(crate) fn roles(args: &RbacArgs) -> Result<Outcome> {
    let mut workspace = Workspace::bundled(Version::NEWEST);
    for path in &args.paths {
        for source in Search::for_all(search::GO).read(path) {
            workspace.add(source?.to_file().with_language(Language::Go));
        }
    }
    let if_nothing = "found no +kubebuilder:rbac marker that controller-gen would read";
    print(&workspace, &workspace.generate_roles(&args.role_name), if_nothing)
}

fn print(workspace: &Workspace, generated: &Generated, if_nothing: &str) -> Result<Outcome> {
    for of_one_file in generated.diagnostics.chunk_by(|a, b| a.span.file == b.span.file) {
        terminal::note_diagnostics(workspace, of_one_file)?;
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
