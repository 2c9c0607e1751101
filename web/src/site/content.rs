use std::rc::Rc;

use manifix_protocol::{Options, Setting};
use manifix_schema::Version;

use super::desk::Desk;
use crate::Editor;
use crate::snapshot::{Document, Mode, Snapshot, is_go};

/// All that the user has open. A clone shares its editors.
#[derive(Clone)]
pub(super) struct Workspace {
    pub(super) mode: Mode,
    /// `None` until the user chooses, so that a draft follows new releases of Kubernetes.
    pub(super) k8s: Option<Version>,
    manifests: Desk,
    sources: Desk,
    pub(super) resource: Rc<Editor>,
    pub(super) options: Options,
}

impl Workspace {
    pub(super) fn new(
        Snapshot {
            mode,
            k8s,
            manifests,
            sources,
            resource,
            options,
        }: Snapshot,
    ) -> Self {
        Self {
            mode,
            k8s: k8s.map(|version| version.clamp(Version::OLDEST, Version::NEWEST)),
            manifests: Desk::new(Mode::Manifest, manifests),
            sources: Desk::new(Mode::Crd, sources),
            resource: Rc::new(Editor::new(&resource)),
            options,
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
        }
    }

    /// Only the mode that is shown: nobody expects a link to hold what they cannot see.
    pub(super) fn visible(&self) -> Snapshot {
        let (all, k8s) = (self.snapshot(), Some(self.version()));
        match self.mode {
            Mode::Manifest => Snapshot {
                k8s,
                manifests: all.manifests,
                ..Snapshot::default()
            },
            Mode::Crd => Snapshot {
                k8s,
                manifests: Default::default(),
                ..all
            },
        }
    }

    pub(super) fn version(&self) -> Version {
        self.k8s.unwrap_or(Version::NEWEST)
    }

    pub(super) fn desk(&self) -> &Desk {
        if self.mode == Mode::Crd {
            &self.sources
        } else {
            &self.manifests
        }
    }

    pub(super) fn desk_mut(&mut self) -> &mut Desk {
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
        let mut edited = self.editors().filter(|editor| editor.edits() > 0 && !editor.is_blank());
        edited.any(|editor| other.editors().all(|shared| shared != editor))
    }

    /// Of all its texts, in UTF-16.
    pub(super) fn length(&self) -> usize {
        self.editors().map(|editor| editor.length()).sum()
    }

    fn editors(&self) -> impl Iterator<Item = &Rc<Editor>> {
        let tabs = self.manifests.tabs().iter().chain(self.sources.tabs());
        tabs.map(|tab| &tab.editor).chain([&self.resource])
    }

    /// What the active tab is judged by.
    pub(super) fn setting(&self) -> Setting {
        let (desk, tab) = (self.desk(), self.desk().active());
        let (name, options) = (tab.name.to_string(), self.options.clone());
        Setting {
            version: self.version(),
            role: desk.role(tab),
            name,
            others: desk.others(),
            options,
        }
    }

    /// Returns whether that replaced work.
    pub(super) fn show_example(&mut self, index: usize) -> bool {
        self.mode = crate::EXAMPLES[index].mode;
        if self.mode == Mode::Crd {
            (self.resource, self.options) = (Rc::new(Editor::new("")), Options::default());
        }
        std::mem::replace(self.desk_mut(), Desk::of_example(index)).holds_work()
    }

    /// Go files open in the CRD mode, and YAML beside them is taken for manifests. Returns how many found no room.
    pub(super) fn open(&mut self, documents: Vec<Document>) -> usize {
        let (go, yaml): (Vec<_>, Vec<_>) = documents.into_iter().partition(|document| is_go(&document.name));
        if go.is_empty() {
            return self.desk_mut().open(yaml);
        }
        self.mode = Mode::Crd;
        self.sources.open(go) + self.manifests.open(yaml)
    }
}
