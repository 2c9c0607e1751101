//! Roles from `+kubebuilder:rbac` markers.

mod grant;
mod roles;

use manifix_diagnostic::Diagnostic;
use manifix_go::marker::Marker;
use manifix_go::{Parts, Program, SourceFile, SyntaxError};
use serde_json::Value;

pub(crate) use grant::{Grant, PARAMETERS, VERBS, Word, written};

use crate::lints::{rbac_invalid_marker, rbac_marker_ignored};

/// The name that kubebuilder's Makefile gives the role.
pub const DEFAULT_ROLE_NAME: &str = "manager-role";

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rbac {
    /// ClusterRoles and Roles, in controller-gen's order.
    pub roles: Vec<Value>,
    /// Each with the index of its file. An error is one that controller-gen fails on, and the roles are then partial.
    pub diagnostics: Vec<(usize, Diagnostic)>,
}

/// What `controller-gen rbac:roleName=…` writes for these files.
pub fn rbac(files: &[SourceFile], role_name: &str) -> Rbac {
    let parts = Parts::new(files);
    let program = Program::parse(parts.files());
    let markers = markers(&program);
    let read = markers
        .iter()
        .filter(|it| it.is_read())
        .filter_map(|it| it.grant.as_ref().ok());

    let unread = program.errors().filter(|(index, _)| !parts.files()[*index].is_test());
    let mut found: Vec<_> = unread.map(|(index, error)| (index, error.diagnostic())).collect();
    found.extend(rbac_invalid_marker::findings(&markers));
    found.extend(rbac_marker_ignored::findings(&program, &markers));
    Rbac {
        roles: roles::roles(read, role_name),
        diagnostics: crate::in_order(&parts, found),
    }
}

pub(crate) struct RbacMarker<'a> {
    pub(crate) file: usize,
    pub(crate) marker: &'a Marker<'a>,
    pub(crate) grant: Result<Grant, SyntaxError>,
}

impl RbacMarker<'_> {
    /// Whether it stands where controller-gen looks.
    pub(crate) fn is_read(&self) -> bool {
        self.marker.place.reaches_package()
    }
}

pub(crate) fn markers<'a>(program: &'a Program<'a>) -> Vec<RbacMarker<'a>> {
    let loaded = program.files().filter(|(_, file)| file.is_loaded());
    let all = loaded.flat_map(|(file, parsed)| parsed.markers().iter().map(move |marker| (file, marker)));
    all.filter_map(|(file, marker)| {
        Some(RbacMarker {
            file,
            marker,
            grant: Grant::read(marker)?,
        })
    })
    .collect()
}
