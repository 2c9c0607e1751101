//! The description of a project, as the user gives it.

use manifix_crd::CustomResourceDefinition;
use manifix_crdgen::Options;

use super::error::ScaffoldError;
use super::names;
use super::selection::SetAside;

/// How many versions a project may have. Each one means a package to generate and check, so this bounds the work. A
/// project with more is refused.
const MAX_VERSIONS: usize = 10;

/// How many characters of the kind's name go into the module path and the names of the project's own objects. It keeps
/// those names within a DNS label. A longer name is cut.
const MAX_SHORT_NAME_LENGTH: usize = 40;

/// What to scaffold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Project {
    pub group: String,
    /// The first is stored, reconciled, and the hub of conversions.
    pub versions: Vec<String>,
    pub kind: String,
    /// Go source that declares the kind, or just its `KindSpec`. Give one text for all versions, or one for each.
    /// With none, the project gets a small example.
    pub types: Vec<String>,
    /// The kinds that the controller creates, out of [`ownable_kinds`](crate::ownable_kinds).
    pub owns: Vec<String>,
    /// How the CRDs are generated, here and by the project's Makefile.
    pub options: Options,

    // Only `Project::from_source` fills in the rest.
    /// The user's RBAC markers, each from its `+` on.
    pub(super) rbac_markers: Vec<String>,
    /// The CRDs that the user's files give, that of `kind` first. The project must have these and no others.
    pub(super) crds: Vec<CustomResourceDefinition>,
    pub(super) set_aside: Vec<SetAside>,
    /// Sentences on what became of the user's code.
    pub(super) notes: Vec<String>,
}

impl Project {
    /// Checks the names and the number of versions and of types. The methods below rely on it.
    pub(super) fn check(&self) -> Result<(), ScaffoldError> {
        names::check_group(&self.group)?;
        names::check_kind(&self.kind)?;
        if !(1..=MAX_VERSIONS).contains(&self.versions.len()) {
            let message = format!("A project has from 1 to {MAX_VERSIONS} versions.");
            return Err(ScaffoldError::Project(message));
        }
        if self.types.len() > 1 && self.types.len() != self.versions.len() {
            let message = "Give the types once for all versions, or once for each.";
            return Err(ScaffoldError::Project(message.into()));
        }
        for (index, version) in self.versions.iter().enumerate() {
            names::check_version(version)?;
            if self.versions[..index].contains(version) {
                return Err(ScaffoldError::bad_name("version", version, "is given twice"));
            }
        }
        Ok(())
    }

    pub(super) fn hub(&self) -> &str {
        &self.versions[0]
    }

    pub(super) fn has_conversion(&self) -> bool {
        self.versions.len() > 1
    }

    pub(super) fn singular(&self) -> String {
        self.kind.to_lowercase()
    }

    /// What the names of the project's module, namespace and other objects start with.
    pub(super) fn short_name(&self) -> String {
        self.singular().chars().take(MAX_SHORT_NAME_LENGTH).collect()
    }

    /// Whether it comes from [`Project::from_source`].
    pub(super) fn is_from_source(&self) -> bool {
        !self.crds.is_empty()
    }

    pub(super) fn has_kind(&self, kind: &str) -> bool {
        kind == self.kind || self.crds.iter().any(|crd| crd.spec.names.kind == kind)
    }
}
