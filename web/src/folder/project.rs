//! What the folder view does for charts and overlays: what their output pane asks for, and adding a file.

use std::rc::Rc;

use manifix_filetype::describes_its_folder;
use manifix_protocol::File;

use super::tree::Tree;
use super::{FolderFile, FolderView};
use crate::components::OutputRequest;
use crate::snapshot::MAX_TABS;

impl FolderView {
    /// Whether tabs can hold all of it, so that it can be kept in a draft and shared.
    pub(super) fn fits_in_tabs(&self) -> bool {
        let is_all_text = || self.unreadable.is_empty() && self.files.iter().all(|file| file.bytes.is_none());
        self.files.len() <= MAX_TABS && self.has_projects && is_all_text()
    }

    pub(super) fn handle_output_request(&mut self, request: OutputRequest) {
        match request {
            OutputRequest::Open(name) => self.open = self.index_of(&name).or(self.open),
            OutputRequest::Add(file) => self.add(file),
            OutputRequest::Options(options) => {
                self.render = options;
                self.survey_soon();
            }
        }
    }

    /// If there is a file of that name, it is opened instead.
    fn add(&mut self, File { name, text }: File) {
        let name = name.trim();
        let is_path = name.split(['/', '\\']).all(|step| !matches!(step, "" | "." | ".."));
        let is_in = |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
        let clashes = |file: &Rc<FolderFile>| is_in(&file.name, name) || is_in(name, &file.name);
        if !is_path || self.files.iter().any(clashes) {
            return self.tell(format!("No file was added: {name} is not a free path in the folder."));
        }
        let index = self.index_of(name).unwrap_or(self.files.len());
        if index == self.files.len() {
            self.files = self.shared_files.add([FolderFile::added(name.to_owned(), &text)]);
            self.has_projects |= describes_its_folder(name);
            self.tree = Rc::new(Tree::new(self.files.iter().map(|file| file.name.as_str())));
            self.survey_soon();
        }
        self.open_file(index, None);
        self.files[index].editor().focus_at_end();
    }
}
