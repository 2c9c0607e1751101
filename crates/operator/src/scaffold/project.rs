//! What the user asks for.

use manifix_crdgen::Options;
use serde_json::Value;

use super::selection::SetAside;
use super::{ScaffoldError, names};

const MAX_VERSIONS: usize = 10;

/// What to scaffold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
    /// How the CRDs are generated, here and by the project's Makefile.
    pub options: Options,
    /// The user's own, each from its `+` on.
    pub(super) rbac_markers: Vec<String>,
    /// The CRDs that the user's files give, that of `kind` first. The project must have these and no others. Empty
    /// unless it was read from files.
    pub(super) crds: Vec<Value>,
    pub(super) set_aside: Vec<SetAside>,
    /// Sentences on what became of the user's code.
    pub(super) notes: Vec<String>,
}

impl Project {
    pub(super) fn has_kind(&self, kind: &str) -> bool {
        kind == self.kind || self.crds.iter().any(|crd| crd["spec"]["names"]["kind"] == kind)
    }

    pub(super) fn check(&self) -> Result<(), ScaffoldError> {
        names::check_group(&self.group)?;
        names::check_kind(&self.kind)?;
        let (versions, types) = (self.versions.len(), self.types.len());
        if !(1..=MAX_VERSIONS).contains(&versions) {
            return Err(ScaffoldError::Project(format!(
                "A project has from 1 to {MAX_VERSIONS} versions."
            )));
        }
        if types > 1 && types != versions {
            return Err(ScaffoldError::Project(
                "Give the types once for all versions, or once for each.".into(),
            ));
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
