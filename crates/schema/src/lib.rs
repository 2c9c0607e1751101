//! One schema model for every kind, and a pack of it for each Kubernetes version. Reads no manifests.

#[cfg(feature = "bundled")]
mod bundled;
mod kind;
mod types;
mod version;

#[cfg(feature = "bundled")]
pub use bundled::bundled_pack;
pub use kind::{Availability, Kind};
pub use types::{Field, Format, Object, OtherVersionField, Type, TypeId};
pub use version::{UnknownVersion, Version};

use std::ops::Index;

use serde::{Deserialize, Serialize};

/// The kinds of one Kubernetes version, and the types that they are made of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Schema {
    pub version: Version,
    /// Every built-in kind of every supported version, so that one that this version lacks can be named.
    pub kinds: Vec<Kind>,
    /// Starts with [`Type::Any`].
    pub types: Vec<Type>,
    /// What every kind has in common: `apiVersion`, `kind`, `metadata`, and anything else.
    pub any_kind: TypeId,
    /// `kind: List`.
    pub list_kind: TypeId,
}

#[derive(Debug, thiserror::Error)]
#[error("the schema pack is damaged: {0}")]
pub struct PackError(serde_json::Error);

impl Schema {
    pub fn from_pack(pack: &[u8]) -> Result<Self, PackError> {
        // Quicker than `from_slice`, which validates each string by itself.
        str::from_utf8(pack)
            .map_err(serde::de::Error::custom)
            .and_then(serde_json::from_str)
            .map_err(PackError)
    }

    pub fn kind(&self, api_version: &str, name: &str) -> Option<&Kind> {
        self.kinds
            .iter()
            .find(|kind| kind.name == name && kind.api_version == api_version)
    }

    /// The kinds that a cluster of this version serves by default.
    pub fn served_kinds(&self) -> impl Iterator<Item = &Kind> {
        self.kinds
            .iter()
            .filter(|kind| kind.availability == Availability::Served)
    }

    pub fn type_ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.types.len()).map(TypeId::at)
    }

    pub fn object(&self, id: TypeId) -> Option<&Object> {
        if let Type::Object(object) = &self[id] {
            Some(object)
        } else {
            None
        }
    }

    /// Whether any type of any kind has a field of this name.
    pub fn has_field(&self, name: &str) -> bool {
        self.type_ids()
            .filter_map(|id| self.object(id))
            .any(|object| object.field(name).is_some())
    }

    /// The alternative of an [`Type::Either`] that `fits`; any other type as it is.
    pub fn narrow(&self, id: TypeId, fits: impl Fn(&Type) -> bool) -> TypeId {
        match self[id] {
            Type::Either(_, second) if fits(&self[second]) => second,
            Type::Either(first, _) => first,
            _ => id,
        }
    }
}

impl Index<TypeId> for Schema {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id.index()]
    }
}
