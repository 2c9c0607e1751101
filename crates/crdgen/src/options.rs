//! What the caller asks for.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Options {
    /// controller-gen's `maxDescLen`, in bytes. 0 drops all descriptions.
    pub max_desc_len: Option<usize>,
    /// controller-gen's `generateEmbeddedObjectMeta`.
    pub embedded_object_meta: bool,
    /// controller-gen's `allowDangerousTypes`.
    pub allow_floats: bool,
    /// controller-gen's `ignoreUnexportedFields`.
    pub ignore_unexported_fields: bool,
    /// Taken in place of an [`Assumption::Group`](crate::Assumption::Group). What the source declares always wins.
    pub group: Option<String>,
    /// Taken in place of an [`Assumption::Version`](crate::Assumption::Version).
    pub version: Option<String>,
    /// Taken in place of the first [`Assumption::Kind`](crate::Assumption::Kind).
    pub kind: Option<String>,
}

/// Generating assumes whatever the files leave out. Checking assumes only what a pasted fragment leaves out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Generate,
    Check,
}
