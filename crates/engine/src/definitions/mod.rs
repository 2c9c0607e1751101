//! Decides which CRDs a manifest is judged by. For each kind, the first of these sources that has it wins:
//!
//! 1. The manifest's own file.
//! 2. A context file, be it a CRD or a JSON Schema.
//! 3. Another input. Of several, one that has the manifest's API version, and then the nearest in the folder tree.
//! 4. The built-in catalogue.
//!
//! A CRD that does not parse defines nothing. Nor does one in an input that the server would refuse: its faults are
//! already reported, and must not show again as faults of its resources. One in a context file is used as it is.
//!
//! A file gets only the groups that it mentions. So a repository's unused CRDs are never compiled, and an edit to a CRD
//! has only the files of its group checked again.

mod clusters;
mod json_schema;
mod mentions;
mod read;
mod rendered;
mod report;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use manifix_check::Content;
use manifix_diagnostic::{FileDiagnostic, FileId, RuleCode, Severity};
use manifix_filetree::normalized;
use manifix_filetype::{CRD_KIND, Language};

pub(crate) use clusters::Clusters;
pub(crate) use read::{crds_in, read_crd};
pub(crate) use rendered::{RenderedCrdMemo, RenderedCrds};
pub use report::CrdReport;

use crate::catalogue::{Kinds, Mentions, Selection};
use crate::cluster::Cluster;
use crate::memo::Memo;
use crate::workspace::Entry;
use crate::{Role, Workspace};
use read::{CrdDocument, Definition};

/// The only API version whose CRDs are read. Earlier ones need not have a schema for each of their versions.
pub const CRD_API_VERSION: &str = Crd::API_VERSION;

/// Help offers every kind that the inputs define, unless they have more CRDs than this. Compiling them all would then
/// delay the first hover, so it offers only the groups that the file already mentions.
const MAX_CRDS_FOR_HELP: usize = 50;

pub(crate) type Crd = manifix_crd::CustomResourceDefinition;

/// What one state of a file defines. Each is worked out on first use.
#[derive(Default)]
pub(crate) struct FileDefinitions {
    /// Of an input.
    documents: OnceLock<Vec<Arc<CrdDocument>>>,
    has_only_crds: OnceLock<bool>,
    /// Of a context file.
    given: OnceLock<Vec<Arc<Crd>>>,
    /// Handed on to the next state, so that typing in a resource does not compile the CRD beside it again.
    memo: Arc<Memo<CrdDocument>>,
}

impl FileDefinitions {
    pub(crate) fn for_next_text(&self) -> Self {
        Self {
            memo: self.memo.clone(),
            ..Self::default()
        }
    }
}

/// The CRDs of all inputs, by group and then by kind.
#[derive(Default)]
pub(crate) struct Index {
    groups: BTreeMap<String, BTreeMap<String, Vec<Candidate>>>,
    count: usize,
}

struct Candidate {
    file: FileId,
    definition: Definition,
}

/// The manifests that a cluster is chosen for.
struct Manifests<'a> {
    /// Their file, or that of the project which renders them.
    entry: &'a Entry,
    mentions: &'a Mentions,
    /// The CRDs that stand beside them.
    own: Vec<Definition>,
}

impl<'a> Manifests<'a> {
    fn of(entry: &'a Entry) -> Self {
        Self {
            entry,
            mentions: entry.mentions(),
            own: definitions_of(entry),
        }
    }
}

impl Workspace {
    /// The cluster that the manifests of a file are judged by.
    pub(crate) fn cluster_for(&self, entry: &Entry) -> Arc<Cluster> {
        // No CRD bears on the verdict on another, so such a file need not have its own compiled.
        if has_only_crds(entry) {
            return self.cluster_with(None, &[], Selection::default());
        }
        self.cluster_for_resources(entry)
    }

    fn cluster_for_resources(&self, entry: &Entry) -> Arc<Cluster> {
        let mentions = entry.mentions();
        let groups = mentions.groups_among(self.crd_index().groups.keys());
        let catalogued = self.select_for_mentions(mentions, Kinds::Mentioned);
        self.cluster_with(Some(Manifests::of(entry)), &groups, catalogued)
    }

    /// As [`Self::cluster_for`], with the kinds that the file does not use yet, and the one that `path` starts with.
    pub(crate) fn cluster_for_help(&self, entry: Option<&Entry>, path: Option<&str>) -> Arc<Cluster> {
        let mut catalogued = match entry {
            Some(entry) => self.select_for_mentions(entry.mentions(), Kinds::All),
            None => Selection::default(),
        };
        if let Some(path) = path {
            self.select_for_path(path, &mut catalogued);
        }
        let index = self.crd_index();
        let groups = match entry {
            Some(entry) if index.count > MAX_CRDS_FOR_HELP => entry.mentions().groups_among(index.groups.keys()),
            _ => index.groups.keys().collect(),
        };
        let cluster = self.cluster_with(entry.map(Manifests::of), &groups, catalogued);
        self.clusters().keep_for_help(&cluster);
        cluster
    }

    /// The cluster with the `catalogued` CRDs, the context's, those of other inputs in `groups`, and the file's own.
    fn cluster_with(&self, manifests: Option<Manifests>, groups: &[&String], catalogued: Selection) -> Arc<Cluster> {
        let clusters = self.clusters();
        // From the source that counts least, because a later CRD replaces an earlier one.
        let mut crds = Vec::new();
        for &group in groups {
            for (kind, candidates) in &self.crd_index().groups[group] {
                if !clusters.has_given(group, kind) {
                    crds.extend(self.best_of(candidates, manifests.as_ref()));
                }
            }
        }
        if let Some(manifests) = manifests {
            crds.extend(clusters.schemas.crds_for(self, manifests.mentions));
            for definition in manifests.own {
                crds.extend(definition.faultless_crd(&self.built_in.checker, &|| false));
            }
        }
        clusters.with(&self.catalogue, catalogued, crds)
    }

    /// Of the CRDs for one kind in other files, the one to judge `manifests` by.
    fn best_of(&self, candidates: &[Candidate], manifests: Option<&Manifests>) -> Option<Arc<Crd>> {
        let mut others: Vec<&Candidate> = candidates.iter().collect();
        if let Some(Manifests { entry, mentions, .. }) = manifests {
            others.retain(|candidate| candidate.file != entry.id);
            others.sort_by_cached_key(|candidate| {
                let has_version = mentions.has_version_of(&candidate.definition);
                let nearness = shared_folders(&entry.file.path, &self.file(candidate.file).path);
                Reverse((has_version, nearness))
            });
        }
        others.iter().find_map(|Candidate { file, definition }| {
            definition.faultless_crd(&self.built_in.checker, &|| self.has_only_valid_crds(*file))
        })
    }

    /// Whether the check of `file` itself shows that. Such a file needs no CRD, so its check cannot lead back here.
    fn has_only_valid_crds(&self, file: FileId) -> bool {
        if !has_only_crds(self.entry(file)) {
            return false;
        }
        let analysis = self.analysis(file);
        let is_harmless =
            |found: &FileDiagnostic| found.severity == Severity::Warning && found.code != RuleCode::Placeholder;
        analysis.protected.content == Content::Manifest && analysis.report.diagnostics.iter().all(is_harmless)
    }

    fn crd_index(&self) -> &Index {
        self.cache.crd_index.get_or_init(|| {
            let mut index = Index::default();
            // A CRD in Markdown is only an example, and holds for its own page alone.
            for entry in self.entries().filter(|entry| entry.file.language == Language::Yaml) {
                let definitions = definitions_of(entry);
                let is_patch_or_template = || self.content_by_layout(entry.id).is_some();
                if !definitions.is_empty() && !is_patch_or_template() {
                    index.add(entry.id, definitions);
                }
            }
            index
        })
    }
}

impl Index {
    fn add(&mut self, file: FileId, definitions: Vec<Definition>) {
        for definition in definitions {
            let kinds = self.groups.entry(definition.group().to_owned()).or_default();
            kinds
                .entry(definition.kind().to_owned())
                .or_default()
                .push(Candidate { file, definition });
            self.count += 1;
        }
    }
}

/// Finds the CRDs of a file, and keeps them for the index.
pub(crate) fn read_ahead(entry: &Entry) {
    definitions_of(entry);
}

/// The CRDs in a file that is no context file.
fn definitions_of(entry: &Entry) -> Vec<Definition> {
    crd_documents_of(entry)
        .iter()
        .flat_map(CrdDocument::definitions)
        .collect()
}

fn has_only_crds(entry: &Entry) -> bool {
    let find_out =
        || entry.file.language == Language::Yaml && read::are_all_crds(&entry.file.text, crd_documents_of(entry));
    *entry.definitions.has_only_crds.get_or_init(find_out)
}

fn crd_documents_of(entry: &Entry) -> &[Arc<CrdDocument>] {
    if entry.file.role == Role::Context {
        return &[];
    }
    entry.definitions.documents.get_or_init(|| {
        // This spares Markdown from being parsed a second time.
        if !entry.file.text.contains(CRD_KIND) {
            return Vec::new();
        }
        let parts = crate::check::parts_of(&entry.file);
        let texts = parts
            .iter()
            .flat_map(|part| read::candidates(&part.text).map(|span| span.of(&part.text)));
        entry.definitions.memo.get_all(texts, CrdDocument::read)
    })
}

/// How many folders two paths have in common, from their start.
fn shared_folders(one: &Path, other: &Path) -> usize {
    let (one, other) = (normalized(one), normalized(other));
    let pairs = one.components().zip(other.components());
    pairs.take_while(|(ours, theirs)| ours == theirs).count()
}
