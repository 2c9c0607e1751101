//! The element's attributes, and what they come to.

use manifix_protocol::{File, Role, Setting};
use manifix_schema::Version;
use serde::Deserialize;

use crate::looks::role_by_looks;

/// See `Options` in web/embed/runtime.ts.
#[derive(PartialEq, Deserialize)]
pub(super) struct Options {
    k8s: Option<String>,
    mode: Option<String>,
    crds: Crds,
    pub(super) readonly: bool,
    pub(super) site: Option<String>,
}

#[derive(PartialEq, Deserialize)]
struct Crds {
    files: Vec<File>,
    missing: Vec<String>,
}

impl Options {
    pub(super) fn setting(&self, original: &str) -> Setting {
        let version = self
            .k8s
            .as_ref()
            .and_then(|k8s| k8s.parse().ok())
            .unwrap_or(Version::NEWEST);
        match self.mode.as_deref() {
            Some("crd") => Setting::new(version, role_by_looks(original).unwrap_or(Role::Go)),
            _ => Setting {
                others: self.crds.files.clone(),
                ..Setting::new(version, Role::Manifest)
            },
        }
    }

    /// What the page's author has to mend.
    pub(super) fn troubles(&self) -> impl Iterator<Item = String> {
        let version = self
            .k8s
            .as_ref()
            .and_then(|k8s| k8s.parse::<Version>().err())
            .map(|error| format!("{error}."));
        let mode = self
            .mode
            .as_ref()
            .filter(|mode| !matches!(mode.as_str(), "" | "manifest" | "crd"));
        let mode = mode.map(|mode| format!("There is no mode `{mode}`; choose `manifest` or `crd`."));
        let crds = self
            .crds
            .missing
            .iter()
            .map(|name| format!("The CRDs of `{name}` could not be read."));
        version.into_iter().chain(mode).chain(crds)
    }
}
