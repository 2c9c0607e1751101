//! Finds and reads the `+kubebuilder:rbac` markers of a program.

mod grant;

use manifix_go::marker::Marker;
use manifix_go::{Program, SyntaxError};

pub(crate) use grant::{Grant, Item, PARAMETERS, VERBS, quote_if_empty};

pub(crate) struct RbacMarker<'a> {
    pub(crate) file: usize,
    pub(crate) syntax: &'a Marker<'a>,
    /// An error if controller-gen cannot parse the marker's arguments.
    pub(crate) grant: Result<Grant, SyntaxError>,
}

impl RbacMarker<'_> {
    /// Whether it stands where controller-gen looks for RBAC markers.
    pub(crate) fn takes_effect(&self) -> bool {
        self.syntax.place.applies_to_package()
    }
}

/// The RBAC markers of the files that controller-gen loads, including those that take no effect.
pub(crate) fn collect<'a>(program: &'a Program<'a>) -> Vec<RbacMarker<'a>> {
    let mut markers = Vec::new();
    for (index, file) in program.files() {
        if !file.is_loaded() {
            continue;
        }
        for marker in file.markers() {
            if marker.is("kubebuilder:rbac") {
                markers.push(RbacMarker {
                    file: index,
                    syntax: marker,
                    grant: Grant::parse(marker),
                });
            }
        }
    }
    markers
}
