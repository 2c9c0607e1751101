//! What the user asks for.

use manifix_crdgen::Options;
use manifix_go::ast::Declaration;
use manifix_go::{File, Parts, Program, SourceFile};
use serde::{Deserialize, Serialize};

use super::{ScaffoldError, names};

const MAX_VERSIONS: usize = 10;

/// What to scaffold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Project {
    pub group: String,
    /// The first is stored, reconciled, and the hub of conversions.
    pub versions: Vec<String>,
    pub kind: String,
    /// Go source, whole or just `KindSpec`: none for a small example, one for every version, or one for each.
    pub types: Vec<String>,
    /// Of [`ownable_kinds`](crate::ownable_kinds).
    pub owns: Vec<String>,
}

impl Project {
    /// The project of the first kind that some Go files declare, or that `options` help to assume. It owns nothing.
    pub fn of(files: &[SourceFile], options: &Options) -> Result<Self, ScaffoldError> {
        let parts = Parts::new(files);
        let generated = manifix_crdgen::generate(parts.files(), options, None);
        let Some(crd) = generated.crds.first() else {
            let error = generated.diagnostics.iter().map(|(_, it)| it).find(|it| it.is_error());
            return Err(ScaffoldError::Project(error.map_or("The code declares no kind.", |it| &it.message).into()));
        };
        let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        let spec = &crd.value["spec"];
        let mut versions = Vec::from_iter(spec["versions"].as_array().into_iter().flatten().zip(&crd.origins));
        versions.sort_by_key(|(version, _)| version["storage"] != true);
        let program = Program::parse(parts.files());
        Ok(Self {
            group: text(&spec["group"]),
            kind: text(&spec["names"]["kind"]),
            types: versions.iter().map(|(_, origin)| types_beside(&program, origin.file)).collect(),
            versions: versions.iter().map(|(version, _)| text(&version["name"])).collect(),
            owns: Vec::new(),
        })
    }

    pub(super) fn check(&self) -> Result<(), ScaffoldError> {
        names::check_group(&self.group)?;
        names::check_kind(&self.kind)?;
        let (versions, types) = (self.versions.len(), self.types.len());
        if !(1..=MAX_VERSIONS).contains(&versions) {
            return Err(ScaffoldError::Project(format!("A project has from 1 to {MAX_VERSIONS} versions.")));
        }
        if types > 1 && types != versions {
            return Err(ScaffoldError::Project("Give the types once for all versions, or once for each.".into()));
        }
        for (nth, version) in self.versions.iter().enumerate() {
            names::check_version(version)?;
            if self.versions[..nth].contains(version) {
                return names::refuse("version", version, "is given twice");
            }
        }
        Ok(())
    }
}

/// The text of a file, and of those in its package that declare types or constants and hold no controller or webhook.
fn types_beside(program: &Program, origin: usize) -> String {
    let is_api = |file: &File| {
        file.declarations().iter().any(|it| matches!(it, Declaration::Type(_) | Declaration::Const(_)))
            && !file.source().is_test()
            && !file.functions().any(|it| it.name.name == "Reconcile" || it.name.name.ends_with("WithManager"))
    };
    let package = program.package_of(origin).map_or(&[][..], |index| &program.packages()[index].files);
    let files = package.iter().filter_map(|&index| program.file(index).filter(|file| index == origin || is_api(file)));
    Vec::from_iter(files.map(File::text)).join("\n")
}
