//! What is read from the packages and from `../facts`, before it is made into packs.

use serde::Deserialize;

/// An API group.
pub(crate) struct Group {
    pub(crate) name: String,
    /// Sorted by name.
    pub(crate) kinds: Vec<Kind>,
}

pub(crate) struct Kind {
    pub(crate) name: String,
    /// Each version that the project has published, including those that it has since retired.
    pub(crate) versions: Vec<String>,
    /// The month of its schema, if that is not the month of the newest package.
    pub(crate) release: Option<String>,
}

/// The schemas of one group. Projects repeat whole Pod templates, so each text and each type is held once.
#[derive(Debug, Default)]
pub(crate) struct Schemas {
    pub(crate) texts: Vec<String>,
    /// A type refers only to those before it.
    pub(crate) types: Vec<Type>,
    /// A version of a [`Kind`] is missing here if its package has no type for it.
    pub(crate) resources: Vec<Resource>,
}

/// An index into [`Schemas::texts`].
pub(crate) type TextId = usize;
/// An index into [`Schemas::types`].
pub(crate) type TypeId = usize;

/// One version of one kind.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Resource {
    pub(crate) kind: String,
    pub(crate) version: String,
    pub(crate) is_namespaced: bool,
    pub(crate) has_status_subresource: bool,
    pub(crate) root: TypeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub(crate) enum Type {
    Any,
    Boolean,
    Integer,
    Number,
    String,
    IntOrString,
    Enum(Vec<String>),
    List(TypeId),
    Map(TypeId),
    Object(Vec<Field>),
    /// An object that also takes fields that are not listed.
    OpenObject(Vec<Field>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub(crate) struct Field {
    pub(crate) name: String,
    #[serde(rename = "type")]
    pub(crate) ty: TypeId,
    #[serde(default)]
    pub(crate) required: bool,
    #[serde(rename = "text", default)]
    pub(crate) description: Option<TextId>,
}
