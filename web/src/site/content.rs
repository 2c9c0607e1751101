//! Everything that the user has open: the live form of a [`Snapshot`].

use std::rc::Rc;

use manifix_protocol::{FileContext, Options, RenderOptions};
use manifix_schema::Version;

use super::tab_set::TabSet;
use crate::Editor;
use crate::snapshot::{Document, Mode, Snapshot, Tabs, is_go};

/// A clone shares its editors.
#[derive(Clone)]
pub(super) struct PageContent {
    pub(super) mode: Mode,
    /// `None` until the user chooses, so that a draft follows new releases of Kubernetes.
    pub(super) k8s: Option<Version>,
    manifests: TabSet,
    sources: TabSet,
    pub(super) resource: Rc<Editor>,
    pub(super) options: Options,
    pub(super) render: RenderOptions,
}

impl PageContent {
    pub(super) fn new(snapshot: Snapshot) -> Self {
        let Snapshot {
            mode,
            k8s,
            manifests,
            sources,
            resource,
            options,
            render,
        } = snapshot;
        Self {
            mode,
            k8s: k8s.map(|version| version.clamp(Version::OLDEST, Version::NEWEST)),
            manifests: TabSet::new(Mode::Manifest, manifests),
            sources: TabSet::new(Mode::Crd, sources),
            resource: Rc::new(Editor::new(&resource)),
            options,
            render,
        }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot {
            mode: self.mode,
            k8s: self.k8s,
            manifests: self.manifests.to_stored(),
            sources: self.sources.to_stored(),
            resource: self.resource.text(),
            options: self.options.clone(),
            render: self.render.clone(),
        }
    }

    /// A snapshot of only the mode that is shown, because nobody expects a link to hold what they cannot see.
    pub(super) fn visible_snapshot(&self) -> Snapshot {
        let all = self.snapshot();
        let k8s = Some(self.version());
        match self.mode {
            Mode::Manifest => Snapshot {
                k8s,
                manifests: all.manifests,
                render: if self.manifests.is_project() {
                    all.render
                } else {
                    RenderOptions::default()
                },
                ..Snapshot::default()
            },
            Mode::Crd => Snapshot {
                k8s,
                manifests: Default::default(),
                render: RenderOptions::default(),
                ..all
            },
        }
    }

    pub(super) fn version(&self) -> Version {
        self.k8s.unwrap_or(Version::NEWEST)
    }

    /// The tabs of the current mode.
    pub(super) fn tab_set(&self) -> &TabSet {
        if self.mode == Mode::Crd {
            &self.sources
        } else {
            &self.manifests
        }
    }

    pub(super) fn tab_set_mut(&mut self) -> &mut TabSet {
        if self.mode == Mode::Crd {
            &mut self.sources
        } else {
            &mut self.manifests
        }
    }

    pub(super) fn holds_work(&self) -> bool {
        self.manifests.holds_work() || self.sources.holds_work() || !self.resource.is_blank()
    }

    /// Whether the user has typed in an editor that `other` does not have.
    pub(super) fn has_edits_beyond(&self, other: &Self) -> bool {
        let mut edited = self
            .editors()
            .filter(|editor| editor.revision() > 0 && !editor.is_blank());
        let is_in_other = |editor: &Rc<Editor>| other.editors().any(|theirs| theirs == editor);
        edited.any(|editor| !is_in_other(editor))
    }

    /// The length of all its texts, in UTF-16.
    pub(super) fn length(&self) -> usize {
        self.editors().map(|editor| editor.length()).sum()
    }

    fn editors(&self) -> impl Iterator<Item = &Rc<Editor>> {
        let tabs = self.manifests.tabs().iter().chain(self.sources.tabs());
        tabs.map(|tab| &tab.editor).chain([&self.resource])
    }

    /// The context of the active tab.
    pub(super) fn context(&self) -> FileContext {
        let tab_set = self.tab_set();
        let tab = tab_set.active();
        FileContext {
            version: self.version(),
            input_type: tab_set.input_type(tab),
            name: tab.name.to_string(),
            others: tab_set.others(),
            options: self.options.clone(),
            render: self.render.clone(),
            previous: tab_set.previous.clone(),
            is_in_folder: false,
        }
    }

    /// Returns whether that replaced work.
    pub(super) fn show_example(&mut self, index: usize) -> bool {
        self.mode = crate::EXAMPLES[index].mode;
        if self.mode == Mode::Crd {
            self.resource = Rc::new(Editor::new(""));
            self.options = Options::default();
        } else {
            self.render = RenderOptions::default();
        }
        let replaced = std::mem::replace(self.tab_set_mut(), TabSet::of_example(index));
        replaced.holds_work()
    }

    /// Puts the files of a chart or an overlay in place of the manifests. Returns whether that replaced work.
    pub(super) fn show_project(&mut self, files: Vec<Document>) -> bool {
        self.mode = Mode::Manifest;
        self.render = RenderOptions::default();
        let tab_set = TabSet::new(Mode::Manifest, Tabs { files, active: 0 });
        std::mem::replace(&mut self.manifests, tab_set).holds_work()
    }

    /// Go files open in the CRD mode, and YAML beside them is taken for manifests. Returns how many did not fit.
    pub(super) fn open(&mut self, documents: Vec<Document>) -> usize {
        let (go, yaml): (Vec<_>, Vec<_>) = documents.into_iter().partition(|document| is_go(&document.name));
        if go.is_empty() {
            return self.tab_set_mut().open(yaml);
        }
        self.mode = Mode::Crd;
        let go_left_out = self.sources.open(go);
        let yaml_left_out = self.manifests.open(yaml);
        go_left_out + yaml_left_out
    }
}
