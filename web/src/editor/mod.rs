//! CodeMirror, in the terms of the page.

mod bindings;

use js_sys::{Function, JsString};
use manifix_diagnostic::Severity;
use manifix_diagnostic::report::{Fix, Problem};
use manifix_protocol::{Help, Role};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AttrValue, Callback};

pub(crate) use self::bindings::Viewer;
use crate::json::{from_js, to_js};

/// A text with its selection and undo history, shown or not.
///
/// A method that takes `edits` does nothing if the text has been edited more often than that.
#[derive(PartialEq)]
pub struct Editor(bindings::Editor);

/// What the user did in the editor. An index is that of a marked problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Event {
    Edited,
    Moved,
    FixAll,
    Explain,
    QuickFix,
    Reached(usize),
}

/// The editor wants a hover or completions, as JSON. It waits for the reply, even for an empty one.
pub struct HelpRequest {
    pub help: Help,
    pub reply: Callback<Option<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub role: Role,
    /// What screen readers call the editor.
    pub label: AttrValue,
    pub read_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Language {
    Yaml,
    Go,
    Plain,
}

impl Language {
    pub(crate) fn of_file(name: &str) -> Self {
        match name.rsplit('.').next() {
            Some("go") => Self::Go,
            Some("yaml") => Self::Yaml,
            _ => Self::Plain,
        }
    }

    pub(crate) fn of(role: Role) -> Self {
        if role == Role::Go { Self::Go } else { Self::Yaml }
    }
}

impl Editor {
    pub fn new(text: &str) -> Self {
        Self(bindings::Editor::new(text))
    }

    pub fn text(&self) -> String {
        self.0.text().into()
    }

    /// The text with the line ends that it came with.
    pub(crate) fn content(&self) -> String {
        self.0.content()
    }

    /// In UTF-16.
    pub(crate) fn length(&self) -> usize {
        self.0.length()
    }

    pub(crate) fn js_text(&self) -> JsString {
        self.0.text()
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.0.text().trim().length() == 0
    }

    /// How many times the text has changed.
    pub fn edits(&self) -> u32 {
        self.0.edits()
    }

    /// Puts another text in place of this one, as one undo step.
    pub fn load(&self, text: &str) {
        self.0.load(text);
    }

    /// Applies `fix` as one undo step, and tells whether it did.
    pub fn apply(&self, edits: u32, fix: &Fix) -> bool {
        self.0.splice(edits, to_js(&fix.edits))
    }

    /// Turns the text into its mended form as one undo step, and tells whether it did.
    pub fn rewrite(&self, edits: u32, mended: &str) -> bool {
        self.0.rewrite(edits, mended)
    }

    pub fn undo(&self) {
        self.0.undo();
    }

    /// As an offset in UTF-16.
    pub(crate) fn cursor(&self) -> usize {
        self.0.cursor()
    }

    /// Where the cursor's line starts.
    pub(crate) fn line_start(&self) -> usize {
        self.0.line_start()
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.0.can_undo()
    }

    /// The text as `fix` would leave it.
    pub(crate) fn preview(&self, edits: u32, fix: &Fix) -> Option<String> {
        self.0.preview(edits, to_js(&fix.edits))
    }

    pub(crate) fn focus(&self) {
        self.0.focus();
    }

    /// Has screen readers say `message`.
    pub(crate) fn announce(&self, message: &str) {
        self.0.announce(message);
    }

    /// Takes UTF-16 offsets.
    pub(crate) fn select(&self, edits: u32, start: usize, end: usize) {
        self.0.select(edits, start, end);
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
        self.0
            .mark(edits, to_js(&problems.iter().map(mark).collect::<Vec<_>>()));
    }

    pub(crate) fn configure(
        &self,
        &Setup {
            role,
            ref label,
            read_only,
        }: &Setup,
    ) {
        #[derive(Serialize)]
        struct Configuration<'a> {
            language: Language,
            label: &'a str,
            placeholder: &'a str,
            read_only: bool,
            assisted: bool,
        }
        let placeholder = match role {
            Role::Manifest => "Paste a Kubernetes manifest here",
            Role::Go | Role::Sample => "Paste Go types here, or a sample resource",
        };
        let (language, assisted) = (Language::of(role), role == Role::Manifest);
        self.0.configure(to_js(&Configuration {
            language,
            label,
            placeholder,
            read_only,
            assisted,
        }));
    }

    /// Shows the editor in `parent`. `on_tooltip` gets the index of a marked problem and an element to describe it in.
    pub(crate) fn attach(
        &self,
        parent: &Element,
        on_event: Callback<Event>,
        on_tooltip: Callback<(usize, Element)>,
        on_help: Callback<HelpRequest>,
    ) {
        let assist = Closure::<dyn Fn(JsValue, Function)>::new(move |help, reply: Function| {
            let reply = Callback::from(move |json: Option<String>| drop(reply.call1(&JsValue::NULL, &json.into())));
            on_help.emit(HelpRequest {
                help: from_js(&help),
                reply,
            });
        });
        let tell = Closure::<dyn Fn(JsValue)>::new(move |event| on_event.emit(from_js(&event)));
        let describe = Closure::<dyn Fn(usize, Element)>::new(move |index, content| on_tooltip.emit((index, content)));
        self.0.attach(
            parent,
            tell.into_js_value(),
            describe.into_js_value(),
            assist.into_js_value(),
        );
    }

    pub(crate) fn detach(&self) {
        self.0.detach();
    }
}
