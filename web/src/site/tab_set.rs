use std::rc::Rc;

use manifix_filetype::{CRD_KIND, describes_its_folder};
use manifix_protocol::{File, Role};
use yew::AttrValue;

use crate::snapshot::{Document, MAX_TABS, Mark, Mode, Tabs, is_go};
use crate::{EXAMPLES, Editor};

/// The tabs of one mode. There is always at least one, and no two share a name.
#[derive(Clone)]
pub(super) struct Desk {
    mode: Mode,
    tabs: Vec<Tab>,
    active: usize,
    /// The index of the example that the tabs were made from.
    example: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Tab {
    pub(super) name: AttrValue,
    pub(super) editor: Rc<Editor>,
    pub(super) mark: Option<Mark>,
}

impl Tab {
    /// Whether it may define the kinds of other tabs, or say that they are patches or templates.
    fn tells_of_others(&self) -> bool {
        describes_its_folder(&self.name) || self.editor.js_text().includes(CRD_KIND, 0)
    }

    pub(super) fn to_file(&self) -> File {
        File {
            name: self.name.to_string(),
            text: self.editor.text(),
        }
    }
}

impl Desk {
    /// With no files, it shows the mode's first example.
    pub(super) fn new(mode: Mode, Tabs { files, active }: Tabs) -> Self {
        if files.is_empty()
            && let Some(first) = EXAMPLES.iter().position(|example| example.mode == mode)
        {
            return Self::of_example(first);
        }
        let texts = || files.iter().map(|file| file.text.as_str());
        let example = EXAMPLES
            .iter()
            .position(|example| example.files.iter().map(|file| file.1).eq(texts()));
        let mut desk = Self {
            mode,
            tabs: Vec::new(),
            active: 0,
            example: None,
        };
        files.into_iter().for_each(|file| desk.add(file));
        if desk.tabs.is_empty() {
            desk.add_blank();
        }
        Self {
            active: active.min(desk.tabs.len() - 1),
            example,
            ..desk
        }
    }

    pub(super) fn of_example(index: usize) -> Self {
        let files = EXAMPLES[index]
            .files
            .iter()
            .map(|(name, text)| Document::new(name, text))
            .collect();
        Self::new(EXAMPLES[index].mode, Tabs { files, active: 0 })
    }

    pub(super) fn to_stored(&self) -> Tabs {
        let document = |tab: &Tab| Document {
            mark: tab.mark,
            ..Document::new(&tab.name, &tab.editor.content())
        };
        Tabs {
            files: self.tabs.iter().map(document).collect(),
            active: self.active,
        }
    }

    pub(super) fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    pub(super) fn active_index(&self) -> usize {
        self.active
    }

    pub(super) fn active(&self) -> &Tab {
        &self.tabs[self.active]
    }

    /// The example that it shows, for as long as that is untouched.
    pub(super) fn example(&self) -> Option<usize> {
        self.example
            .filter(|_| self.tabs.iter().all(|tab| tab.editor.edits() == 0))
    }

    /// Whether anything would be lost with it.
    pub(super) fn holds_work(&self) -> bool {
        self.example().is_none() && !self.tabs.iter().all(|tab| tab.editor.is_blank())
    }

    pub(super) fn role(&self, tab: &Tab) -> Role {
        match self.mode {
            Mode::Manifest => Role::Manifest,
            Mode::Crd if is_go(&tab.name) => Role::Go,
            Mode::Crd => Role::Sample,
        }
    }

    /// The other tabs that have a say in the verdict on the active one.
    pub(super) fn others(&self) -> Vec<File> {
        let role = self.role(self.active());
        let alike = self
            .tabs
            .iter()
            .enumerate()
            .filter(|&(index, tab)| index != self.active && self.role(tab) == role);
        let relevant = alike.filter(|(_, tab)| role != Role::Manifest || tab.tells_of_others());
        relevant.map(|(_, tab)| tab.to_file()).collect()
    }

    pub(super) fn activate(&mut self, index: usize) {
        self.active = index.min(self.tabs.len() - 1);
    }

    pub(super) fn has_room(&self) -> bool {
        self.tabs.len() < MAX_TABS
    }

    fn add(&mut self, document: Document) {
        let (name, editor) = (
            self.free_name(&document.name),
            Rc::new(Editor::new(&document.content())),
        );
        self.tabs.push(Tab {
            name,
            editor,
            mark: document.mark,
        });
        (self.active, self.example) = (self.tabs.len() - 1, None);
    }

    pub(super) fn add_blank(&mut self) {
        self.add(Document::new(
            if self.mode == Mode::Crd {
                "types.go"
            } else {
                "manifest.yaml"
            },
            "",
        ));
    }

    /// Adds tabs and shows the first of them. They replace an untouched example. Returns how many found no room.
    pub(super) fn open(&mut self, documents: Vec<Document>) -> usize {
        if documents.is_empty() {
            return 0;
        }
        if !self.holds_work() {
            self.tabs.clear();
        }
        let (first, wanted) = (self.tabs.len(), documents.len());
        documents
            .into_iter()
            .take(MAX_TABS - first)
            .for_each(|document| self.add(document));
        self.activate(first);
        wanted - (self.tabs.len() - first)
    }

    /// Returns the tab, unless it was blank.
    pub(super) fn close(&mut self, index: usize) -> Option<Tab> {
        let closed = self.tabs.remove(index);
        self.example = None;
        if self.tabs.is_empty() {
            self.add_blank();
        }
        self.activate(self.active - usize::from(index < self.active));
        (!closed.editor.is_blank()).then_some(closed)
    }

    pub(super) fn rename(&mut self, name: &str) {
        if self.active().name != name {
            self.tabs[self.active].name = self.free_name(name);
        }
    }

    fn free_name(&self, wanted: &str) -> AttrValue {
        let wanted = Some(wanted.trim())
            .filter(|name| !name.is_empty())
            .unwrap_or("untitled");
        let (stem, ending) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
        let mut names = [wanted.to_owned()]
            .into_iter()
            .chain((2..).map(|number| format!("{stem}-{number}{ending}")));
        names
            .find(|name| self.tabs.iter().all(|tab| tab.name != *name))
            .unwrap_or_default()
            .into()
    }
}
