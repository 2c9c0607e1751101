//! What a build gives.

use std::path::PathBuf;
use std::sync::Arc;

use manifix_diagnostic::{FileId, FileSpan};

use crate::{Certainty, Fault, FaultKind, Gap, LazySourceMap, MappedText, Node, ObjectId, Warning};

/// The lists take in every base and component, and have each finding once.
#[derive(Debug, Default)]
pub struct Build {
    /// In Kustomize's order, without those that are marked as local configuration.
    pub objects: Vec<BuiltObject>,
    pub faults: Vec<Fault>,
    pub gaps: Vec<Gap>,
    pub warnings: Vec<Warning>,
    /// The places that a [`Warning`] would have, of the entries that did match. A component's entry may match in one
    /// overlay and not in another.
    pub matched: Vec<FileSpan>,
    pub files: Vec<UsedFile>,
    /// A component's patch is here once for each time that the component is included.
    pub patches: Vec<Arc<PatchUse>>,
}

/// What the real Kustomize does with the same files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Builds,
    Fails,
    /// It depends on a [`Gap`], or on what lies past a limit.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct BuiltObject {
    pub id: ObjectId,
    pub tree: Node,
    /// One document. Builds that leave an object of a base unchanged share this text.
    ///
    /// A key or a scalar that is spelt as at its origin is mapped as a copy. Any other is mapped as generated for its
    /// origin, and so is the punctuation around it.
    pub yaml: MappedText,
    /// The document, the item of a List, or the generator's entry that it began as.
    pub document: FileSpan,
}

impl BuiltObject {
    /// A copy whose source map, once made, is freed with it. That of a cached build stays as long as the cache.
    pub fn with_own_source_map(&self) -> Self {
        let mut copy = self.clone();
        copy.yaml.source_map = LazySourceMap::of_printed(&self.tree);
        copy
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UsedFile {
    pub path: PathBuf,
    pub id: FileId,
    pub role: FileRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileRole {
    Kustomization,
    Resource,
    StrategicPatch,
    JsonPatch,
    /// Under `files` or `envs`.
    GeneratorData,
    /// Under `configurations`, `crds`, `openapi` or `replacements`.
    Configuration,
    PluginConfig,
    ChartValues,
}

/// One entry of a list of patches, and what it did.
#[derive(Debug)]
pub struct PatchUse {
    pub kind: PatchKind,
    pub entry: FileSpan,
    /// `None` if it is inline.
    pub file: Option<FileId>,
    pub source: MappedText,
    /// Whether the entry has a `target`, which makes the patch's own name and `apiVersion` count for nothing.
    pub has_target: bool,
    /// The objects that it was applied to, with the ids that they had then.
    pub targets: Vec<ObjectId>,
    pub added_items: Vec<AddedItem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchKind {
    Strategic,
    Json,
}

/// An item of a strategic merge patch that matched none in a list that had some.
#[derive(Clone, Debug)]
pub struct AddedItem {
    pub object: ObjectId,
    /// The list's key, such as `containers`.
    pub list: String,
    /// Such as `name`.
    pub merge_key: String,
    /// As it is in the patch.
    pub item: Node,
    /// The values of `merge_key` in the items that were there and that the patch does not name.
    pub existing: Vec<Node>,
}

impl Build {
    pub fn outcome(&self) -> Outcome {
        let is_limit = |fault: &Fault| match &*fault.kind {
            FaultKind::Syntax(problem) => problem.is_limit(),
            kind => matches!(kind, FaultKind::Limit(_)),
        };
        if self
            .faults
            .iter()
            .any(|fault| fault.certainty == Certainty::Certain && !is_limit(fault))
        {
            Outcome::Fails
        } else if self.faults.is_empty() && self.gaps.is_empty() {
            Outcome::Builds
        } else {
            Outcome::Unknown
        }
    }

    /// What `kustomize build` prints.
    pub fn text(&self) -> String {
        Vec::from_iter(self.objects.iter().map(|object| &*object.yaml.text)).join("---\n")
    }
}
