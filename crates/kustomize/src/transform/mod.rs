//! The changes that Kustomize makes to objects. Nothing here loads a file.

pub(crate) mod field_path;
pub(crate) mod fields;
pub(crate) mod hash;
pub(crate) mod images;
pub(crate) mod json_patch;
pub(crate) mod name_references;
pub(crate) mod order;
pub(crate) mod replacement;
pub(crate) mod strategic_merge;
pub(crate) mod vars;
