//! The limits on what one document may hold.

/// How deep collections may nest, with aliases expanded. Walks of the tree are recursive, and wasm's stack is small.
/// A deeper document is the error [`Problem::TooDeep`](crate::Problem::TooDeep), and is not checked further.
pub const MAX_DEPTH: usize = 200;

/// How many nodes the aliases of a document may stand for, for each node that is written out. This is kubectl's
/// defence against alias bombs. Past it, the document is the error `TooManyAliases` and is not checked further.
pub(crate) const MAX_ALIASED_NODES_PER_WRITTEN_NODE: usize = 99;

/// As in kubectl, aliases may stand for this many nodes however few are written out.
pub(crate) const MIN_ALIASED_NODES_ALLOWED: usize = 1000;

/// How many nodes the aliases of a document may stand for in all, since a walk visits every one of them.
/// Past it, the document is the error `TooManyAliases`.
pub(crate) const MAX_ALIASED_NODES: usize = 400_000;

/// How much scalar text the aliases of a document may stand for in all, since rules read and copy it for each alias.
/// Past it, the document is the error `TooManyAliases`.
pub(crate) const MAX_ALIASED_BYTES: usize = 32 << 20;

/// The longest key, in bytes, that is sure to be read without the `? key` form: libyaml looks no further than 1,024
/// characters for a key's colon. The emitter writes a longer key in that form, and the shortcut leaves it to libyaml.
pub(crate) const MAX_SIMPLE_KEY_LENGTH: usize = 1000;
