//! Reads a project from the user's Go files, with the options that their CRDs are generated with.

use manifix_crdgen::{Crd, Form, Options};
use manifix_diagnostic::wording::{backticked, list};
use manifix_go::{File, Parts, Program, SourceFile};

use super::declarations::TopLevel;
use super::error::{ScaffoldError, parse_generated};
use super::kinds::{KindSource, complete_kinds};
use super::names;
use super::project::Project;
use super::selection::{SetAside, select};
use crate::markers;

impl Project {
    /// The project of the first kind that some Go files declare, or that `options` help to assume.
    ///
    /// It also has the CRDs of the other kinds in that kind's packages, and the files' RBAC markers. It owns nothing.
    pub fn from_source(files: &[SourceFile], options: &Options) -> Result<Self, ScaffoldError> {
        let parts = Parts::new(files);
        let program = Program::parse(parts.files());
        let crds = crds_in_source_order(parts.files(), options)?;
        let Some(first) = crds.first() else {
            return Err(ScaffoldError::Project("The code declares no kind.".into()));
        };

        let versions = versions_stored_first(first);
        let api_packages: Vec<usize> = versions
            .iter()
            .filter_map(|version| program.package_of(version.file))
            .collect();
        let is_in_api_package = |file| {
            program
                .package_of(file)
                .is_some_and(|package| api_packages.contains(&package))
        };
        let is_included = |crd: &&Crd| crd.origins.iter().all(|origin| is_in_api_package(origin.file));
        let (included, excluded): (Vec<&Crd>, Vec<&Crd>) = crds.iter().partition(is_included);
        // These names are about to be written into Go.
        for crd in &included {
            names::check_kind(kind_of(crd))?;
        }

        let mut project = Self {
            group: first.definition.spec.group.clone(),
            kind: kind_of(first).into(),
            versions: versions.iter().map(|version| version.name.to_owned()).collect(),
            options: options.clone(),
            rbac_markers: effective_rbac_markers(&program),
            crds: included.iter().map(|crd| crd.definition.clone()).collect(),
            notes: Vec::from_iter(note_on_kinds(&included, &excluded)),
            ..Self::default()
        };
        for &package in &api_packages {
            project.add_types(&program, package, &included)?;
        }
        for package in 0..program.packages().len() {
            if !api_packages.contains(&package) {
                project.set_package_aside(&program, package);
            }
        }
        Ok(project)
    }

    /// Adds the types of one version from the package that declares them.
    fn add_types(&mut self, program: &Program, package: usize, crds: &[&Crd]) -> Result<(), ScaffoldError> {
        let sources = kind_sources(program, package, crds);
        let selection = select(&own_files(program, package), &root_names(&sources))?;
        let selected = SourceFile::new("the types", selection.text);
        self.types.push(complete_kinds(&parse_generated(&selected)?, &sources)?);
        self.set_aside.extend(selection.set_aside);
        Ok(())
    }

    fn set_package_aside(&mut self, program: &Program, package: usize) {
        for declaration in TopLevel::all_in(&own_files(program, package)) {
            self.set_aside.push(SetAside::of(&declaration));
        }
    }
}

fn crds_in_source_order(files: &[SourceFile], options: &Options) -> Result<Vec<Crd>, ScaffoldError> {
    let generated = manifix_crdgen::generate(files, options, None);
    for (_, diagnostic) in generated.diagnostics {
        if diagnostic.is_error() {
            return Err(ScaffoldError::Project(diagnostic.message));
        }
    }
    let mut crds = generated.crds;
    crds.sort_by_key(|crd| crd.rank);
    Ok(crds)
}

struct Version<'a> {
    name: &'a str,
    is_stored: bool,
    /// The file that declares its type.
    file: usize,
}

fn versions_stored_first(crd: &Crd) -> Vec<Version<'_>> {
    let mut versions = Vec::new();
    for (version, origin) in crd.definition.spec.versions.iter().zip(&crd.origins) {
        versions.push(Version {
            name: &version.name,
            is_stored: version.storage,
            file: origin.file,
        });
    }
    versions.sort_by_key(|version| !version.is_stored);
    versions
}

fn kind_of(crd: &Crd) -> &str {
    &crd.definition.spec.names.kind
}

fn effective_rbac_markers(program: &Program) -> Vec<String> {
    markers::collect(program)
        .iter()
        .filter(|marker| marker.takes_effect() && marker.grant.is_ok())
        .map(|marker| marker.syntax.text.to_owned())
        .collect()
}

/// The files of a package that the user wrote, without tests, generated code and vendored code.
fn own_files<'a>(program: &'a Program<'a>, package: usize) -> Vec<&'a File<'a>> {
    let package = &program.packages()[package];
    if package.folder.contains(&"vendor") {
        return Vec::new();
    }
    let files = package.files.iter().filter_map(|&index| program.file(index));
    files.filter(|file| file.is_loaded()).collect()
}

/// The types of one package that `crds` are made from.
fn kind_sources(program: &Program, package: usize, crds: &[&Crd]) -> Vec<KindSource> {
    let mut sources = Vec::new();
    for crd in crds {
        for (origin, form) in crd.origins.iter().zip(&crd.forms) {
            if program.package_of(origin.file) == Some(package)
                && let Some(file) = program.file(origin.file)
            {
                sources.push(KindSource {
                    kind: kind_of(crd).into(),
                    type_name: origin.span.of(file.text()).into(),
                    form: form.clone(),
                });
            }
        }
    }
    sources
}

/// The names of the types from which everything in the CRDs is reached.
fn root_names(sources: &[KindSource]) -> Vec<&str> {
    let mut names = Vec::new();
    for source in sources {
        names.push(source.type_name.as_str());
        if let Form::Spec { status: Some(status) } = &source.form {
            names.push(status);
        }
    }
    names
}

fn note_on_kinds(included: &[&Crd], excluded: &[&Crd]) -> Option<String> {
    let (first, others) = included.split_first()?;
    if others.is_empty() && excluded.is_empty() {
        return None;
    }
    let kinds = |crds: &[&Crd]| list(crds.iter().map(|crd| kind_of(crd)), "and");
    let mut note = format!("The controller is for {}, the first kind.", backticked(kind_of(first)));
    if !others.is_empty() {
        note += &format!(" The project has the types and the CRD of {} too.", kinds(others));
    }
    if !excluded.is_empty() {
        note += &format!(" It leaves out {}, declared in another package.", kinds(excluded));
    }
    Some(note)
}
