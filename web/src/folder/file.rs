//! One file of the folder.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use js_sys::{JsString, RegExp};
use manifix_filetype::Language;
use manifix_protocol::InputType;
use wasm_bindgen::JsValue;
use yew::AttrValue;

use crate::Editor;

pub(crate) type FolderFiles = Rc<[Rc<FolderFile>]>;

/// The latest list, for those who outlive it. Files are only ever added, at its end.
#[derive(Clone, Default)]
pub(crate) struct SharedFiles {
    all: Rc<RefCell<FolderFiles>>,
    opened: OpenedIndexes,
}

/// The indexes of the files that have an editor.
type OpenedIndexes = Rc<RefCell<Vec<usize>>>;

impl SharedFiles {
    pub(crate) fn all(&self) -> FolderFiles {
        self.all.borrow().clone()
    }

    /// The indexes of the only files that can have changed, so that a keystroke need not go over all of them.
    pub(crate) fn opened(&self) -> Vec<usize> {
        self.opened.borrow().clone()
    }

    /// Returns the new list.
    pub(super) fn add(&self, added: impl IntoIterator<Item = FolderFile>) -> FolderFiles {
        let mut files = self.all().to_vec();
        for mut file in added {
            file.listing = (files.len(), self.opened.clone());
            files.push(Rc::new(file));
        }
        self.all.replace(files.into());
        self.all()
    }
}

/// Its texts are JavaScript strings, so that a large folder is not copied into the wasm memory.
pub(crate) struct FolderFile {
    /// Its path in the folder.
    pub(crate) name: AttrValue,
    /// An `ArrayBuffer`, if it is not text. Its text is then empty.
    pub(crate) bytes: Option<JsValue>,
    /// Whether the user has added it, so that it is not on their disk.
    is_new: bool,
    /// As it was read, with its own line ends.
    content: JsString,
    /// As it was read, with LF for each line end, as an editor would have it.
    original: JsString,
    /// Made when the file is first opened or changed. From then on it has the text.
    editor: OnceCell<Rc<Editor>>,
    /// Its index, and the list that is to have that once there is an editor.
    listing: (usize, OpenedIndexes),
    /// The text that the last zip held.
    downloaded: RefCell<Option<JsString>>,
}

impl FolderFile {
    pub(super) fn new(name: String, content: JsString) -> Self {
        Self {
            name: name.into(),
            bytes: None,
            is_new: false,
            original: content.replace_by_pattern(&RegExp::new("\\r\\n?", "g"), "\n"),
            content,
            editor: OnceCell::new(),
            listing: Default::default(),
            downloaded: RefCell::default(),
        }
    }

    pub(super) fn binary(name: String, bytes: JsValue) -> Self {
        Self {
            bytes: Some(bytes),
            ..Self::new(name, "".into())
        }
    }

    pub(super) fn added(name: String, text: &str) -> Self {
        Self {
            is_new: true,
            ..Self::new(name, text.into())
        }
    }

    /// How many times the text has changed.
    pub(crate) fn revision(&self) -> u32 {
        self.editor.get().map_or(0, |editor| editor.revision())
    }

    pub(crate) fn text(&self) -> JsString {
        match self.editor.get() {
            Some(editor) => editor.js_text(),
            None => self.original.clone(),
        }
    }

    pub(super) fn editor(&self) -> &Rc<Editor> {
        self.editor.get_or_init(|| {
            let (index, opened) = &self.listing;
            opened.borrow_mut().push(*index);
            Rc::new(Editor::new(&String::from(&self.content)))
        })
    }

    /// The length that it was read with, in UTF-16.
    pub(super) fn length(&self) -> usize {
        self.original.length() as usize
    }

    pub(super) fn input_type(&self) -> InputType {
        match Language::of_name(&self.name) {
            Some(Language::Go) => InputType::Go,
            Some(Language::Markdown) => InputType::Markdown,
            Some(Language::Yaml) | None => InputType::Manifest,
        }
    }

    pub(super) fn is_changed(&self) -> bool {
        self.is_new || (self.revision() > 0 && self.text() != self.original)
    }

    /// Whether its text is neither on the user's disk nor in the last zip.
    pub(super) fn has_unsaved_changes(&self) -> bool {
        self.is_changed() && *self.downloaded.borrow() != Some(self.text())
    }

    pub(super) fn note_download(&self, text: JsString) {
        self.downloaded.replace(Some(text));
    }
}

/// A file is equal only to itself.
impl PartialEq for FolderFile {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for FolderFile {}
