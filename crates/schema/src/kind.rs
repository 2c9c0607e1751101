//! A kind, and the releases that serve it.

use serde::{Deserialize, Serialize};

use crate::{TypeId, Version};

/// A kind in one API version, such as the Deployment of `apps/v1`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kind {
    pub api_version: String,
    pub name: String,
    pub namespaced: bool,
    pub availability: Availability,
    /// The type of the whole object. `None` for a kind that this release does not have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root: Option<TypeId>,
    /// The release that deprecated it, if that is this release or an earlier one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecated: Option<Version>,
    /// The release that removed it, or will.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed: Option<Version>,
    /// The best API version in which this release serves the same kind, if that is another one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replacement: Option<String>,
    /// Whether it is defined by a CustomResourceDefinition.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub custom: bool,
    /// The release of the built-in catalogue, if that is where its CRD is from. The cluster's own CRD may differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub catalogue_release: Option<String>,
}

/// Whether a cluster of the schema's version serves a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Availability {
    Served,
    /// Alpha or beta: served only where the cluster's operator has switched it on.
    OffByDefault,
    Removed,
    /// It arrives in this later release.
    Since(Version),
}

impl Kind {
    /// The API group, such as `apps`. Empty for the core group.
    pub fn group(&self) -> &str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }
}
