//! The Rust side of the CodeMirror editor.

mod bindings;

use js_sys::{Function, JsString};
use manifix_diagnostic::Severity;
use manifix_diagnostic::report::{Fix, Problem};
use manifix_filetype::{Language, describes_its_folder, is_template};
use manifix_protocol::{AssistQuery, FileContext, InputType};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AttrValue, Callback};

pub(crate) use self::bindings::{OutputView, Viewer};
use crate::json::{from_js, to_js};

/// A text with its selection and undo history, shown or not.
///
/// A method that takes a `revision` does nothing unless that is the current one.
#[derive(PartialEq)]
pub struct Editor(bindings::Editor);

/// What the user did in the editor. See `EditorEvent` in web/bridge/host.ts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Event {
    Edited,
    /// The cursor moved.
    Moved,
    FixAll,
    Explain,
    QuickFix,
    /// F8 moved the cursor to the marked problem with this index.
    Reached(usize),
}

/// The editor wants a hover or completions, as JSON. It waits for the reply, even for an empty one.
pub struct AssistRequest {
    pub query: AssistQuery,
    pub reply: Callback<Option<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditorConfig {
    pub input_type: InputType,
    pub syntax: Syntax,
    /// What screen readers call the editor.
    pub label: AttrValue,
    pub read_only: bool,
}

/// The syntax highlighting of an editor or a viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    Yaml,
    /// YAML with the actions of Helm.
    Template,
    Go,
    Plain,
}

impl Syntax {
    pub(crate) fn of_file(name: &str) -> Self {
        match Language::of_name(name) {
            Some(Language::Go) => Self::Go,
            _ if is_template(name) => Self::Template,
            Some(Language::Yaml) => Self::Yaml,
            _ if describes_its_folder(name) => Self::Yaml,
            Some(Language::Markdown) | None => Self::Plain,
        }
    }

    /// Among the files of a folder, a chart or an overlay, the name decides.
    pub(crate) fn of_context(context: &FileContext) -> Self {
        if context.is_in_folder || context.is_project() {
            Self::of_file(&context.name)
        } else {
            Self::of(context.input_type)
        }
    }

    pub(crate) fn of(input_type: InputType) -> Self {
        match input_type {
            InputType::Manifest | InputType::Sample => Self::Yaml,
            InputType::Go => Self::Go,
            InputType::Markdown => Self::Plain,
        }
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

    /// The text, without a copy in the page's wasm memory.
    pub(crate) fn js_text(&self) -> JsString {
        self.0.text()
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.0.text().trim().length() == 0
    }

    /// How many times the text has changed.
    pub fn revision(&self) -> u32 {
        self.0.revision()
    }

    /// Puts another text in place of this one, as one undo step.
    pub fn load(&self, text: &str) {
        self.0.load(text);
    }

    /// Applies `fix` as one undo step, and returns whether it did.
    pub fn apply(&self, revision: u32, fix: &Fix) -> bool {
        self.0.apply_fix(revision, to_js(&fix.edits))
    }

    /// Turns the text into `fixed` as one undo step, and returns whether it did.
    pub fn rewrite(&self, revision: u32, fixed: &str) -> bool {
        self.0.rewrite(revision, fixed)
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

    /// Whether the last change was a paste. It says so only once for each.
    pub(crate) fn take_paste(&self) -> bool {
        self.0.take_paste()
    }

    /// Has `view` show `output`, with its lines linked to this editor's.
    pub(crate) fn show_with(&self, view: &OutputView, state: JsValue, output: Option<&str>) {
        view.show(&self.0, state, output);
    }

    /// The text as `fix` would leave it.
    pub(crate) fn preview(&self, revision: u32, fix: &Fix) -> Option<String> {
        self.0.preview(revision, to_js(&fix.edits))
    }

    pub(crate) fn focus(&self) {
        self.0.focus();
    }

    pub(crate) fn focus_at_end(&self) {
        self.select(self.revision(), self.length(), self.length());
        self.focus();
    }

    /// Has screen readers say `message`.
    pub(crate) fn announce(&self, message: &str) {
        self.0.announce(message);
    }

    /// Takes UTF-16 offsets.
    pub(crate) fn select(&self, revision: u32, start: usize, end: usize) {
        self.0.select(revision, start, end);
    }

    /// Underlines `problems`, in place of those before.
    pub(crate) fn mark(&self, revision: u32, problems: &[Problem]) {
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
        let marks: Vec<_> = problems.iter().map(mark).collect();
        self.0.mark(revision, to_js(&marks));
    }

    pub(crate) fn configure(&self, config: &EditorConfig) {
        /// See `Configuration` in web/bridge/editor.ts.
        #[derive(Serialize)]
        struct Configuration<'a> {
            language: Syntax,
            label: &'a str,
            placeholder: &'a str,
            read_only: bool,
            assisted: bool,
        }
        let placeholder = match config.input_type {
            InputType::Manifest if config.syntax == Syntax::Yaml => "Paste a Kubernetes manifest here",
            InputType::Go | InputType::Sample => "Paste Go types here, or a sample resource",
            InputType::Manifest | InputType::Markdown => "",
        };
        self.0.configure(to_js(&Configuration {
            language: config.syntax,
            label: &config.label,
            placeholder,
            read_only: config.read_only,
            assisted: config.input_type == InputType::Manifest && config.syntax != Syntax::Plain,
        }));
    }

    /// Shows the editor in `parent`. `on_tooltip` gets the index of a marked problem and an element to describe it in.
    pub(crate) fn attach(
        &self,
        parent: &Element,
        on_event: Callback<Event>,
        on_tooltip: Callback<(usize, Element)>,
        on_assist: Callback<AssistRequest>,
    ) {
        let on_assist = Closure::<dyn Fn(JsValue, Function)>::new(move |query, reply: Function| {
            let reply = Callback::from(move |json: Option<String>| drop(reply.call1(&JsValue::NULL, &json.into())));
            let query = from_js(&query);
            on_assist.emit(AssistRequest { query, reply });
        });
        let on_event = Closure::<dyn Fn(JsValue)>::new(move |event| on_event.emit(from_js(&event)));
        let on_tooltip =
            Closure::<dyn Fn(usize, Element)>::new(move |index, content| on_tooltip.emit((index, content)));
        self.0.attach(
            parent,
            on_event.into_js_value(),
            on_tooltip.into_js_value(),
            on_assist.into_js_value(),
        );
    }

    pub(crate) fn detach(&self) {
        self.0.detach();
    }
}
