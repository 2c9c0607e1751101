//! The limits on one build.
//!
//! Past any of them the build stops, with no objects and the fault
//! [`Limit`](crate::FaultKind::Limit).

/// How deep kustomizations may include one another. The build recurses, and wasm's stack is small.
pub const MAX_NESTING: usize = 64;

/// How many objects one kustomization may gather. Bases that each include the next one twice double it at every level.
pub const MAX_OBJECTS: usize = 50_000;

/// The size of one object with its aliases written out, in bytes of YAML, roughly. Aliases, `copy` operations and
/// replacements share what they copy, so a short text can stand for an object that no walk would finish.
pub const MAX_OBJECT_BYTES: usize = 32 << 20;

/// The size of all the objects of one file or one kustomization, counted in the same way.
pub const MAX_TOTAL_BYTES: usize = 256 << 20;

/// How many times one build may enter a kustomization that it cannot take from the cache, such as a component.
pub const MAX_VISITS: usize = 10_000;

/// How many objects all the transformers of one build may look at together.
pub const MAX_STEPS: usize = 100_000_000;

/// How long a list may be into which a patch is merged item by item, since each item is compared with each.
pub const MAX_MERGED_ITEMS: usize = 4_000;

/// How many fields one kind of transformer may be configured with, since each is compared with each.
pub const MAX_FIELD_SPECS: usize = 4_000;

/// How many candidates for a near name a finding lists. The rest are left out, and the build goes on.
pub(crate) const MAX_CANDIDATES: usize = 200;

/// The limit that a build ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    Nesting,
    Objects,
    ObjectBytes,
    /// [`manifix_yaml::MAX_DEPTH`], for an object or a path into one.
    ObjectDepth,
    TotalBytes,
    Visits,
    Steps,
    MergedItems,
    FieldSpecs,
}
