//! The files and the options that every answer is drawn from, and the results that are kept for them.

use std::sync::{Arc, Mutex, OnceLock};

use manifix_assist::Assistant;
use manifix_catalogue::Catalogue;
use manifix_descriptions::Descriptions;
use manifix_diagnostic::{FileId, Files};
use manifix_filetype::Language;
use manifix_schema::{PackError, Schema, Version};

use crate::File;
#[cfg(feature = "full")]
use crate::cache::Cache;
use crate::catalogue::Mentions;
use crate::check::{Analysis, DocumentCache};
use crate::cluster::Cluster;

/// A set of files, judged for one version of Kubernetes.
///
/// A clone is cheap. It shares the schema, the files and the results with the original until one of them changes.
#[derive(Clone)]
pub struct Workspace {
    /// In the order of their ids, which is the order in which they were added.
    entries: Vec<Arc<Entry>>,
    next_id: FileId,
    /// The cluster without any CRDs.
    pub(crate) built_in: Arc<Cluster>,
    pub(crate) descriptions: Option<Arc<Descriptions>>,
    pub(crate) catalogue: Arc<Catalogue>,
    #[cfg(not(feature = "full"))]
    pub(crate) clusters: Arc<crate::catalogue::RecentClusters>,
    #[cfg(feature = "full")]
    pub(crate) crd_options: crate::CrdOptions,
    #[cfg(feature = "full")]
    pub(crate) chart_options: Arc<crate::ChartOptions>,
    /// The same files by their paths, as renderers see them.
    #[cfg(feature = "full")]
    pub(crate) tree: Arc<manifix_filetree::FileTree>,
    /// The earlier versions of the objects.
    #[cfg(feature = "full")]
    pub(crate) previous: Option<Arc<Workspace>>,
    #[cfg(feature = "full")]
    pub(crate) cache: Cache,
}

/// One state of a file. A change makes a new entry.
pub(crate) struct Entry {
    pub(crate) id: FileId,
    pub(crate) file: File,
    /// What the file shows by itself, and what that was worked out from.
    pub(crate) analysis: Mutex<Option<Arc<Analysis>>>,
    #[cfg(feature = "full")]
    pub(crate) latest_analysis: crate::cache::UntilChange<Analysis>,
    mentions: OnceLock<Mentions>,
    /// Handed on from one state of the file to the next.
    pub(crate) documents: Arc<DocumentCache>,
    #[cfg(feature = "full")]
    pub(crate) definitions: crate::definitions::FileDefinitions,
    /// The errors that it has as a kustomization without a folder, if it is one.
    #[cfg(feature = "full")]
    pub(crate) as_pasted_kustomization: std::sync::OnceLock<Option<crate::FileReport>>,
}

impl Workspace {
    /// An empty workspace for the version of Kubernetes whose schema `pack` holds.
    pub fn new(pack: &[u8]) -> Result<Self, PackError> {
        Ok(Self::of_schema(Schema::from_pack(pack)?))
    }

    fn of_schema(schema: Schema) -> Self {
        Self {
            entries: Vec::new(),
            next_id: FileId(0),
            built_in: Arc::new(Cluster::new(schema)),
            descriptions: None,
            catalogue: Arc::default(),
            #[cfg(not(feature = "full"))]
            clusters: Arc::default(),
            #[cfg(feature = "full")]
            crd_options: crate::CrdOptions::default(),
            #[cfg(feature = "full")]
            chart_options: Arc::default(),
            #[cfg(feature = "full")]
            tree: Arc::default(),
            #[cfg(feature = "full")]
            previous: None,
            #[cfg(feature = "full")]
            cache: Cache::default(),
        }
    }

    /// As [`Self::new`], with the pack and the catalogue that are compiled in.
    #[cfg(feature = "native")]
    pub fn bundled(version: Version) -> Self {
        let workspace = Self::of_schema(Schema::bundled(version));
        Self {
            catalogue: Catalogue::bundled(),
            ..workspace
        }
    }

    /// Sets the descriptions that are compiled in. That takes time, so a host that only checks goes without.
    #[cfg(feature = "native")]
    #[must_use]
    pub fn with_bundled_descriptions(mut self) -> Self {
        let descriptions = Descriptions::from_table(manifix_descriptions::BUNDLED);
        self.set_descriptions(Arc::new(descriptions.expect("the bundled table is valid")));
        self
    }

    pub fn version(&self) -> Version {
        self.built_in.checker.schema().version
    }

    /// The descriptions of Kubernetes' own fields, which help and generated CRDs otherwise go without.
    pub fn set_descriptions(&mut self, descriptions: Arc<Descriptions>) {
        self.descriptions = Some(descriptions);
        self.forget_results_of_inputs();
    }

    #[cfg(feature = "full")]
    pub fn set_crd_options(&mut self, options: crate::CrdOptions) {
        self.crd_options = options;
        self.forget_results_of_inputs();
    }

    pub fn add(&mut self, file: File) -> FileId {
        let id = self.next_id;
        self.next_id = FileId(id.0 + 1);
        self.note_added(id, &file);
        self.entries.push(Arc::new(Entry::new(id, file)));
        id
    }

    /// Gives a file another text. Its language stays what it was.
    pub fn change(&mut self, id: FileId, text: String) {
        let index = self.index_of(id);
        let old = self.entries[index].clone();
        if *old.file.text == text {
            return;
        }
        let new = old.with_text(text);
        self.note_changed(id, &old.file, &new.file);
        self.entries[index] = Arc::new(new);
    }

    pub fn remove(&mut self, id: FileId) {
        let entry = self.entries.remove(self.index_of(id));
        self.note_removed(id, &entry.file);
    }

    pub fn language(&self, id: FileId) -> Language {
        self.file(id).language
    }

    /// Lends an assistant for hover, completion and explanations. It knows the kinds that `file` may use or, without a
    /// file, those that every input may use.
    pub fn assist<T>(&self, file: Option<FileId>, work: impl FnOnce(Assistant) -> T) -> T {
        #[cfg(feature = "full")]
        if let Some(schema) = file.and_then(|file| crate::project::HelpSchema::of(self, file)) {
            return work(schema.assistant(self));
        }
        let cluster = self.cluster_for_help(file.map(|file| self.entry(file)), None);
        work(cluster.assistant(self))
    }

    /// As [`Self::assist`] without a file. If `path` starts with no known kind, the catalogue's is taken.
    #[cfg(feature = "full")]
    pub fn assist_with_path<T>(&self, path: &str, work: impl FnOnce(Assistant) -> T) -> T {
        let is_known = self.assist(None, |assistant| assistant.knows_kind_of(path));
        let cluster = self.cluster_for_help(None, (!is_known).then_some(path));
        work(cluster.assistant(self))
    }

    /// Whether `text` seems to have a kind that may hold CEL. Without the `full` feature, that is `not checked`.
    pub fn needs_full_build(&self, text: &str) -> bool {
        manifix_check::mentions_cel_kind(text)
    }

    /// # Panics
    ///
    /// If the file has been removed, as does every method that takes a [`FileId`].
    pub(crate) fn entry(&self, id: FileId) -> &Entry {
        &self.entries[self.index_of(id)]
    }

    pub(crate) fn file(&self, id: FileId) -> &File {
        #[cfg(feature = "full")]
        if let Some(earlier) = self.earlier_file(id) {
            return earlier;
        }
        &self.entry(id).file
    }

    fn index_of(&self, id: FileId) -> usize {
        let found = self.entries.binary_search_by_key(&id, |entry| entry.id);
        found.expect("the file is in the workspace")
    }
}

#[cfg(feature = "full")]
impl Workspace {
    /// In the order in which the files were added.
    pub fn file_ids(&self) -> impl Iterator<Item = FileId> {
        self.entries().map(|entry| entry.id)
    }

    /// Does the part of [`Self::prepare`] that needs no other file, and that all others may wait for: it reads the CRDs
    /// or the kustomization in `file`. A host with threads calls it for all files first.
    pub fn prepare_text(&self, file: FileId) {
        let entry = self.entry(file);
        if manifix_kustomize::is_kustomization_path(&entry.file.path) {
            self.cache.renderers.kustomize.kustomization(file, &entry.file.text);
        }
        if entry.file.language == Language::Yaml {
            crate::definitions::read_ahead(entry);
        }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().map(Arc::as_ref)
    }

    pub(crate) fn inputs_in(&self, language: Language) -> impl Iterator<Item = &Entry> {
        self.entries()
            .filter(move |entry| entry.file.role.is_input() && entry.file.language == language)
    }
}

/// In the small build each file is judged by itself, so no result depends on several.
#[cfg(not(feature = "full"))]
impl Workspace {
    fn note_added(&mut self, _id: FileId, file: &File) {
        debug_assert!(file.role.is_input(), "other files need the full build");
    }

    fn note_changed(&mut self, _id: FileId, _old: &File, _new: &File) {}

    fn note_removed(&mut self, _id: FileId, _file: &File) {}

    pub(crate) fn report_of_projects(&self, _file: FileId) -> Option<&crate::FileReport> {
        None
    }

    fn forget_results_of_inputs(&mut self) {}

    pub(crate) fn forget_projects(&mut self) {}

    pub(crate) fn content_by_layout(&self, _file: FileId) -> Option<crate::Content> {
        None
    }
}

impl Files for Workspace {
    fn name(&self, file: FileId) -> &str {
        &self.file(file).name
    }

    fn text(&self, file: FileId) -> &str {
        &self.file(file).text
    }
}

impl Entry {
    fn new(id: FileId, file: File) -> Self {
        Self {
            id,
            file,
            analysis: Mutex::default(),
            #[cfg(feature = "full")]
            latest_analysis: Default::default(),
            mentions: OnceLock::new(),
            documents: Arc::default(),
            #[cfg(feature = "full")]
            definitions: Default::default(),
            #[cfg(feature = "full")]
            as_pasted_kustomization: Default::default(),
        }
    }

    pub(crate) fn mentions(&self) -> &Mentions {
        self.mentions.get_or_init(|| Mentions::of(&self.file.text))
    }

    fn with_text(&self, text: String) -> Self {
        let file = File {
            text: text.into(),
            ..self.file.clone()
        };
        Self {
            documents: self.documents.clone(),
            #[cfg(feature = "full")]
            definitions: self.definitions.for_next_text(),
            ..Self::new(self.id, file)
        }
    }
}
