//! The catalogue's files, as the build writes them and the library reads them. Both ends always ship together.

use serde::{Deserialize, Serialize};

/// The name of the file that holds the [`Index`], as JSON.
pub const INDEX_FILE: &str = "index.json";

/// The name of the file that holds a group's [`Schemas`], as JSON in zlib's format.
pub fn group_file(group: &str) -> String {
    format!("{group}.bin")
}

/// Which kinds the catalogue has.
#[derive(Debug, Serialize, Deserialize)]
pub struct Index {
    /// The month of the newest package, such as `2026-06`.
    pub release: String,
    /// Sorted by name.
    pub groups: Vec<Group>,
}

/// An API group.
#[derive(Debug, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// Sorted by name.
    pub kinds: Vec<Kind>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Kind {
    pub name: String,
    /// Each version that the project has published, including those that it has since retired.
    pub versions: Vec<String>,
    /// The month of its schema, if that is not [`Index::release`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub release: Option<String>,
}

/// The schemas of one group. Projects repeat whole Pod templates, so each text and each type is held once.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Schemas {
    pub(crate) texts: Vec<String>,
    /// A type refers only to those before it.
    pub(crate) types: Vec<Type>,
    /// A version of the index is missing here if its package has no type for it.
    pub(crate) resources: Vec<Resource>,
}

/// An index into [`Schemas::texts`].
pub(crate) type TextId = usize;
/// An index into [`Schemas::types`].
pub(crate) type TypeId = usize;

/// One version of one kind.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Resource {
    pub(crate) kind: String,
    pub(crate) plural: String,
    pub(crate) version: String,
    pub(crate) is_namespaced: bool,
    pub(crate) has_status_subresource: bool,
    pub(crate) root: TypeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Field {
    pub(crate) name: String,
    #[serde(rename = "type")]
    pub(crate) ty: TypeId,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) required: bool,
    #[serde(rename = "text", default, skip_serializing_if = "Option::is_none")]
    pub(crate) description: Option<TextId>,
}
