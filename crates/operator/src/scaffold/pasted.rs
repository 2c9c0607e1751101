//! Reads a project from the same files and options that its CRDs and its role are generated from.

use std::collections::BTreeSet;

use manifix_crdgen::{Crd, Form, Options};
use manifix_diagnostic::wording::{backticked, list};
use manifix_go::{File, Parts, Program, SourceFile};

use super::declarations::TopLevel;
use super::kinds::{KindSource, write_out};
use super::selection::{SetAside, select};
use super::{Project, ScaffoldError, names, parse};
use crate::rbac;

impl Project {
    /// The project of the first kind that some Go files declare, or that `options` help to assume. It has the CRDs of
    /// the kinds beside that one too, and the files' RBAC markers. It owns nothing.
    pub fn of(files: &[SourceFile], options: &Options) -> Result<Self, ScaffoldError> {
        let parts = Parts::new(files);
        let program = Program::parse(parts.files());
        let mut generated = manifix_crdgen::generate(parts.files(), options, None);
        if let Some((_, error)) = generated
            .diagnostics
            .iter()
            .find(|(_, diagnostic)| diagnostic.is_error())
        {
            return Err(ScaffoldError::Project(error.message.clone()));
        }
        generated.crds.sort_by_key(|crd| crd.rank);
        let first = generated
            .crds
            .first()
            .ok_or_else(|| ScaffoldError::Project("The code declares no kind.".into()))?;
        let package_of = |crd: &Crd, version: usize| program.package_of(crd.origins[version].file);

        let listed = first.value["spec"]["versions"]
            .as_array()
            .map_or(&[][..], Vec::as_slice);
        let mut order = Vec::from_iter(0..listed.len());
        order.sort_by_key(|&version| listed[version]["storage"] != true);
        let packages = Vec::from_iter(order.iter().filter_map(|&version| package_of(first, version)));
        let is_beside = |crd: &&Crd| {
            (0..crd.origins.len()).all(|version| package_of(crd, version).is_some_and(|it| packages.contains(&it)))
        };
        let (included, excluded): (Vec<_>, Vec<_>) = generated.crds.iter().partition(is_beside);

        let markers = rbac::markers(&program)
            .into_iter()
            .filter(|it| it.is_read() && it.grant.is_ok());
        let mut project = Self {
            group: first.value["spec"]["group"].as_str().unwrap_or_default().into(),
            kind: kind_of(first).into(),
            versions: order
                .iter()
                .map(|&version| listed[version]["name"].as_str().unwrap_or_default().into())
                .collect(),
            options: options.clone(),
            rbac_markers: markers.map(|it| it.marker.text.to_owned()).collect(),
            crds: included.iter().map(|crd| crd.value.clone()).collect(),
            notes: Vec::from_iter(note_on_kinds(&included, &excluded)),
            ..Self::default()
        };
        // They are about to be written into Go.
        included.iter().try_for_each(|crd| names::check_kind(kind_of(crd)))?;

        for &package in &packages {
            let sources = kind_sources(&program, package, &included);
            let selection = select(&built_files(&program, package), &root_names(&sources))?;
            project.types.push(write_out(
                &parse(&SourceFile::new("the types", selection.text))?,
                &sources,
            )?);
            project.set_aside.extend(selection.set_aside);
        }
        let others = (0..program.packages().len()).filter(|package| !packages.contains(package));
        for file in others.flat_map(|package| built_files(&program, package)) {
            project
                .set_aside
                .extend(TopLevel::all_in(0, file).iter().map(|it| SetAside::of(file, it)));
        }
        Ok(project)
    }
}

fn kind_of(crd: &Crd) -> &str {
    crd.value["spec"]["names"]["kind"].as_str().unwrap_or_default()
}

/// The user's own files of a package, without tests and generated code.
fn built_files<'a>(program: &'a Program<'a>, package: usize) -> Vec<&'a File<'a>> {
    let package = &program.packages()[package];
    let files = package.files.iter().filter_map(|&index| program.file(index));
    files
        .filter(|file| file.is_loaded() && !package.folder.contains(&"vendor"))
        .collect()
}

/// The types of one package that `crds` are made from.
fn kind_sources(program: &Program, package: usize, crds: &[&Crd]) -> Vec<KindSource> {
    let mut sources = Vec::new();
    for crd in crds {
        for (origin, form) in crd.origins.iter().zip(&crd.forms) {
            if let Some(file) = program
                .file(origin.file)
                .filter(|_| program.package_of(origin.file) == Some(package))
            {
                let type_name = origin.span.of(file.text()).to_owned();
                sources.push(KindSource {
                    kind: kind_of(crd).into(),
                    type_name,
                    form: form.clone(),
                });
            }
        }
    }
    sources
}

fn root_names(sources: &[KindSource]) -> Vec<&str> {
    let mut names = BTreeSet::new();
    for source in sources {
        names.insert(source.type_name.as_str());
        if let Form::Spec { status: Some(status) } = &source.form {
            names.insert(status);
        }
    }
    names.into_iter().collect()
}

fn note_on_kinds(included: &[&Crd], excluded: &[&Crd]) -> Option<String> {
    let kinds = |crds: &[&Crd]| list(crds.iter().map(|crd| kind_of(crd)), "and");
    let (first, others) = included.split_first()?;
    if others.is_empty() && excluded.is_empty() {
        return None;
    }
    let mut note = format!("The controller is for {}, the first kind.", backticked(kind_of(first)));
    if !others.is_empty() {
        note += &format!(" The project has the types and the CRD of {} too.", kinds(others));
    }
    if !excluded.is_empty() {
        note += &format!(" It leaves out {}, declared in another package.", kinds(excluded));
    }
    Some(note)
}
