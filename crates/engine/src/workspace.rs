//! The files and the options that every answer is drawn from, and the results that are kept for them.

use std::sync::Arc;
#[cfg(feature = "full")]
use std::sync::OnceLock;

use manifix_assist::Assistant;
use manifix_descriptions::Descriptions;
use manifix_diagnostic::{FileId, Files};
use manifix_filetype::Language;
use manifix_schema::{PackError, Schema, Version};

use crate::cluster::Cluster;
use crate::{File, Role};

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
    #[cfg(feature = "full")]
    pub(crate) crd_options: crate::CrdOptions,
    #[cfg(feature = "full")]
    pub(crate) cache: Cache,
}

pub(crate) struct Entry {
    pub(crate) id: FileId,
    pub(crate) file: File,
    /// The CRDs in a context file, once they have been read.
    #[cfg(feature = "full")]
    pub(crate) crds: OnceLock<Vec<manifix_crd::CustomResourceDefinition>>,
}

/// Results that depend on several files. Each is worked out on first use, and dropped when such a file changes.
#[cfg(feature = "full")]
#[derive(Clone, Default)]
pub(crate) struct Cache {
    /// The cluster with the CRDs of the context files.
    pub(crate) cluster: Arc<OnceLock<Arc<Cluster>>>,
    pub(crate) layout: Arc<OnceLock<crate::classify::layout::Layout>>,
    pub(crate) of_inputs: Arc<InputResults>,
}

/// Results that depend on all inputs, on the options and on the descriptions.
#[cfg(feature = "full")]
#[derive(Default)]
pub(crate) struct InputResults {
    pub(crate) go_diagnostics: OnceLock<Vec<crate::FileDiagnostic>>,
    pub(crate) go_lints: OnceLock<Vec<crate::FileDiagnostic>>,
    pub(crate) generated_crds: OnceLock<crate::Generated>,
}

impl Workspace {
    /// An empty workspace for the version of Kubernetes whose schema `pack` holds.
    pub fn new(pack: &[u8]) -> Result<Self, PackError> {
        Ok(Self {
            entries: Vec::new(),
            next_id: FileId(0),
            built_in: Arc::new(Cluster::new(Schema::from_pack(pack)?)),
            descriptions: None,
            #[cfg(feature = "full")]
            crd_options: crate::CrdOptions::default(),
            #[cfg(feature = "full")]
            cache: Cache::default(),
        })
    }

    /// As [`Self::new`], with the pack that is compiled in.
    #[cfg(feature = "native")]
    pub fn bundled(version: Version) -> Self {
        Self::new(manifix_schema::bundled_pack(version)).expect("the bundled packs are valid")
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
        self.forget_results_of(&file);
        self.entries.push(Entry::new(id, file));
        id
    }

    /// Gives a file another text. Its language stays what it was.
    pub fn change(&mut self, id: FileId, text: String) {
        let index = self.index_of(id);
        let old = &self.entries[index].file;
        if old.text == text {
            return;
        }
        let file = File {
            name: old.name.clone(),
            path: old.path.clone(),
            text,
            ..*old
        };
        self.forget_results_of(&file);
        self.entries[index] = Entry::new(id, file);
    }

    pub fn remove(&mut self, id: FileId) {
        let entry = self.entries.remove(self.index_of(id));
        self.forget_results_of(&entry.file);
    }

    pub fn language(&self, id: FileId) -> Language {
        self.file(id).language
    }

    /// Lends an assistant for hover, completion and explanations. It knows the kinds that `file` may use or, without a
    /// file, those that every input may use.
    pub fn assist<T>(&self, file: Option<FileId>, work: impl FnOnce(Assistant) -> T) -> T {
        let text = file.map_or("", |file| self.text(file));
        work(self.cluster_for(text).assistant(self.descriptions.as_deref()))
    }

    /// # Panics
    ///
    /// If the file has been removed, as does every method that takes a [`FileId`].
    pub(crate) fn entry(&self, id: FileId) -> &Entry {
        &self.entries[self.index_of(id)]
    }

    pub(crate) fn file(&self, id: FileId) -> &File {
        &self.entry(id).file
    }

    fn index_of(&self, id: FileId) -> usize {
        let found = self.entries.binary_search_by_key(&id, |entry| entry.id);
        found.expect("the file is in the workspace")
    }
}

#[cfg(feature = "full")]
impl Workspace {
    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().map(Arc::as_ref)
    }

    pub(crate) fn inputs_in(&self, language: Language) -> impl Iterator<Item = &Entry> {
        self.entries()
            .filter(move |entry| entry.file.role == Role::Input && entry.file.language == language)
    }

    fn forget_results_of(&mut self, file: &File) {
        match file.role {
            Role::Input => self.forget_results_of_inputs(),
            Role::Context => self.cache.cluster = Arc::default(),
        }
        if manifix_filetype::describes_its_folder(&file.name) {
            self.cache.layout = Arc::default();
        }
    }

    fn forget_results_of_inputs(&mut self) {
        self.cache.of_inputs = Arc::default();
    }
}

/// In the small build each file is judged by itself, so no result depends on several.
#[cfg(not(feature = "full"))]
impl Workspace {
    fn forget_results_of(&mut self, file: &File) {
        debug_assert!(file.role == Role::Input, "context files need the full build");
    }

    fn forget_results_of_inputs(&mut self) {}

    pub(crate) fn cluster_for(&self, _text: &str) -> Arc<Cluster> {
        self.built_in.clone()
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
    fn new(id: FileId, file: File) -> Arc<Self> {
        Arc::new(Self {
            id,
            file,
            #[cfg(feature = "full")]
            crds: OnceLock::new(),
        })
    }
}
