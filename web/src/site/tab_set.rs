//! The tabs of one mode.

use std::rc::Rc;

use manifix_filetype::{CRD_KIND, describes_its_folder, is_template};
use manifix_protocol::{File, InputType};
use yew::AttrValue;

use crate::snapshot::{ByteOrderMark, Document, MAX_TABS, Mode, Tabs, is_go};
use crate::{EXAMPLES, Editor, Example};

/// There is always at least one tab, and no two share a name.
#[derive(Clone)]
pub(super) struct TabSet {
    mode: Mode,
    tabs: Vec<Tab>,
    active: usize,
    /// The index of the example that the tabs were made from.
    example: Option<usize>,
    /// The earlier text to compare with. It is never stored, since an export may hold anything.
    pub(super) previous: String,
}

#[derive(Clone, PartialEq)]
pub(super) struct Tab {
    pub(super) name: AttrValue,
    pub(super) editor: Rc<Editor>,
    pub(super) mark: Option<ByteOrderMark>,
}

impl Tab {
    /// Whether it may define the kinds of other tabs.
    pub(super) fn has_crds(&self) -> bool {
        self.editor.js_text().includes(CRD_KIND, 0)
    }

    pub(super) fn to_file(&self) -> File {
        File {
            name: self.name.to_string(),
            text: self.editor.text(),
        }
    }
}

impl TabSet {
    /// With no files, it shows the mode's first example.
    pub(super) fn new(mode: Mode, stored: Tabs) -> Self {
        let Tabs { files, active } = stored;
        if files.is_empty()
            && let Some(first) = EXAMPLES.iter().position(|example| example.mode == mode)
        {
            return Self::of_example(first);
        }
        let example = EXAMPLES.iter().position(|example| has_texts_of(example, &files));

        let mut tab_set = Self {
            mode,
            tabs: Vec::new(),
            active: 0,
            example: None,
            previous: String::new(),
        };
        for file in files {
            tab_set.add(file);
        }
        if tab_set.tabs.is_empty() {
            tab_set.add_blank();
        }
        tab_set.activate(active);
        tab_set.example = example;
        tab_set
    }

    pub(super) fn of_example(index: usize) -> Self {
        let example = &EXAMPLES[index];
        let files = example.files.iter().map(|(name, text)| Document::new(name, text));
        Self::new(
            example.mode,
            Tabs {
                files: files.collect(),
                active: 0,
            },
        )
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

    /// The index of the example that the tabs show, for as long as it is unedited.
    pub(super) fn example(&self) -> Option<usize> {
        let index = self.example?;
        let is_unedited = self.tabs.iter().all(|tab| tab.editor.revision() == 0);
        is_unedited.then_some(index)
    }

    /// Whether the tabs hold any text of the user's own.
    pub(super) fn holds_work(&self) -> bool {
        self.example().is_none() && !self.tabs.iter().all(|tab| tab.editor.is_blank())
    }

    pub(super) fn input_type(&self, tab: &Tab) -> InputType {
        match self.mode {
            Mode::Manifest => InputType::Manifest,
            Mode::Crd if is_go(&tab.name) => InputType::Go,
            Mode::Crd => InputType::Sample,
        }
    }

    /// Whether the tabs hold a chart or an overlay.
    pub(super) fn is_project(&self) -> bool {
        self.mode == Mode::Manifest && self.tabs.iter().any(|tab| describes_its_folder(&tab.name))
    }

    pub(super) fn index_of(&self, name: &str) -> Option<usize> {
        self.tabs.iter().position(|tab| tab.name == name)
    }

    /// The other tabs that the worker needs in order to check the active one.
    pub(super) fn others(&self) -> Vec<File> {
        let input_type = self.input_type(self.active());
        let is_project = self.is_project();
        let mut others = Vec::new();
        for (index, tab) in self.tabs.iter().enumerate() {
            if index == self.active || self.input_type(tab) != input_type {
                continue;
            }
            // Go files and samples make their CRDs together, whereas a plain manifest is checked by itself.
            if input_type != InputType::Manifest || is_project || tab.has_crds() {
                others.push(tab.to_file());
            }
        }
        others
    }

    pub(super) fn activate(&mut self, index: usize) {
        self.active = index.min(self.tabs.len() - 1);
    }

    pub(super) fn has_room(&self) -> bool {
        self.tabs.len() < MAX_TABS
    }

    /// Adds a tab and activates it.
    pub(super) fn add(&mut self, document: Document) {
        let name = self.unused_name(&document.name);
        let editor = Rc::new(Editor::new(&document.content()));
        self.tabs.push(Tab {
            name,
            editor,
            mark: document.mark,
        });
        self.active = self.tabs.len() - 1;
        self.example = None;
    }

    pub(super) fn add_blank(&mut self) {
        let name = match self.mode {
            Mode::Manifest => "manifest.yaml",
            Mode::Crd => "types.go",
        };
        self.add(Document::new(name, ""));
    }

    /// Adds tabs and shows the first of them. They replace tabs that hold no work. Returns how many did not fit.
    pub(super) fn open(&mut self, documents: Vec<Document>) -> usize {
        if documents.is_empty() {
            return 0;
        }
        // Values are opened to be tried on the chart that is shown, even if that is an example.
        let are_values = documents.iter().all(|document| document.name.contains("values"));
        let joins_project = are_values && self.is_project();
        if !self.holds_work() && !joins_project {
            self.tabs.clear();
        }
        let first = self.tabs.len();
        let room = MAX_TABS - first;
        let left_out = documents.len().saturating_sub(room);
        for document in documents.into_iter().take(room) {
            self.add(document);
        }
        self.activate(first);
        left_out
    }

    /// Makes the active tab a template of the chart that has `files`. A tab that has the name of one takes its place.
    pub(super) fn start_chart(&mut self, files: Vec<File>) {
        let template = self.active;
        let name = self.active().name.clone();
        if !is_template(&name) {
            self.rename(&format!("templates/{name}"));
        }
        for file in files {
            if self.has_room() && self.index_of(&file.name).is_none() {
                self.add(Document::new(&file.name, &file.text));
            }
        }
        self.activate(template);
    }

    /// Returns the tab, unless it was blank.
    pub(super) fn close(&mut self, index: usize) -> Option<Tab> {
        let closed = self.tabs.remove(index);
        self.example = None;
        if self.tabs.is_empty() {
            self.add_blank();
        }
        let active = if index < self.active {
            self.active - 1
        } else {
            self.active
        };
        self.activate(active);
        (!closed.editor.is_blank()).then_some(closed)
    }

    pub(super) fn rename(&mut self, name: &str) {
        if self.active().name != name {
            self.tabs[self.active].name = self.unused_name(name);
        }
    }

    /// `wanted` or, if a tab has that name, the first free one of `name-2.yaml`, `name-3.yaml` and so on.
    fn unused_name(&self, wanted: &str) -> AttrValue {
        let wanted = match wanted.trim() {
            "" => "untitled",
            trimmed => trimmed,
        };
        let (stem, extension) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
        let mut name = wanted.to_owned();
        let mut number = 2;
        while self.tabs.iter().any(|tab| tab.name == name) {
            name = format!("{stem}-{number}{extension}");
            number += 1;
        }
        name.into()
    }
}

fn has_texts_of(example: &Example, files: &[Document]) -> bool {
    let example_texts = example.files.iter().map(|&(_, text)| text);
    example_texts.eq(files.iter().map(|file| file.text.as_str()))
}
