//! CodeMirror, in the terms of the page.

mod bindings;

use gloo::utils::format::JsValueSerdeExt;
use manifix_diagnostic::Severity;
use manifix_diagnostic::report::{Fix, Problem, Range};
use manifix_protocol::Revision;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::Element;

/// The text being edited. A method that takes a [`Revision`] does nothing if the text has changed since.
#[derive(PartialEq)]
pub struct Editor(bindings::Editor);

impl Editor {
    pub fn new(text: &str) -> Self {
        Self(bindings::Editor::new(text))
    }

    pub fn text(&self) -> String {
        self.0.text()
    }

    /// Puts another text in place of this one, as one undo step.
    pub fn load(&self, text: &str) {
        self.0.load(text);
    }

    /// Applies `fix` as one undo step, and tells whether it did.
    pub fn apply(&self, revision: Revision, fix: &Fix) -> bool {
        self.0.splice(revision.edits, to_js(&fix.edits))
    }

    /// Turns the text into its mended form as one undo step, and tells whether it did.
    pub fn rewrite(&self, revision: Revision, mended: &str) -> bool {
        self.0.rewrite(revision.edits, mended)
    }

    pub fn undo(&self) {
        self.0.undo();
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.0.can_undo()
    }

    pub(crate) fn edits(&self) -> u32 {
        self.0.edits()
    }

    pub(crate) fn focus(&self) {
        self.0.focus();
    }

    pub(crate) fn select(&self, revision: Revision, range: Range) {
        self.0.select(revision.edits, to_js(&range));
    }

    /// Underlines `problems`, in place of those before.
    pub(crate) fn mark(&self, edits: u32, problems: &[Problem]) {
        #[derive(Serialize)]
        struct Mark {
            severity: Severity,
            utf16_start: usize,
            utf16_end: usize,
        }
        let mark = |&Problem { severity, range, .. }: &Problem| Mark {
            severity,
            utf16_start: range.utf16_start,
            utf16_end: range.utf16_end,
        };
        self.0.mark(edits, to_js(&problems.iter().map(mark).collect::<Vec<_>>()));
    }

    /// Shows the editor in `parent`. `on_tooltip` gets the index of a marked problem and an element to describe it in.
    pub(crate) fn attach(
        &self,
        parent: &Element,
        on_edit: impl Fn() + 'static,
        on_tooltip: impl Fn(usize, Element) + 'static,
    ) {
        let on_edit = Closure::<dyn Fn()>::new(on_edit).into_js_value();
        let on_tooltip = Closure::<dyn Fn(usize, Element)>::new(on_tooltip).into_js_value();
        self.0.attach(parent, on_edit, on_tooltip);
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

/// Shows how two texts differ, for as long as it lives.
pub(crate) struct DiffView(bindings::DiffView);

impl DiffView {
    pub(crate) fn new(parent: &Element, before: &str, after: &str) -> Self {
        Self(bindings::DiffView::new(parent, before, after))
    }
}

impl Drop for DiffView {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

fn to_js(value: &impl Serialize) -> JsValue {
    JsValue::from_serde(value).expect("plain data is valid JSON")
}
