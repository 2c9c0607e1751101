//! Files that the user opens or drops.

use manifix_schema::Version;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use yew::Callback;

use crate::json::{from_js, to_js};
use crate::snapshot::{ByteOrderMark, Document, MAX_TABS};

/// The size of a file that is opened. The engine checks no larger text, so a larger file is refused with a notice.
const MAX_FILE_BYTES: usize = 32 << 20;

const LIMITS: Limits = Limits {
    bytes: MAX_FILE_BYTES,
    // One file more than fits, so that the user can be told that some were left out.
    files: MAX_TABS + 1,
};

#[wasm_bindgen(raw_module = "/generated/bridge.js")]
extern "C" {
    #[wasm_bindgen(js_name = chooseFiles)]
    fn choose_files(as_folder: bool, on_select: JsValue);
    #[wasm_bindgen(js_name = onFilesDropped)]
    fn on_files_dropped(on_select: JsValue);
}

#[wasm_bindgen]
extern "C" {
    /// See web/boot/opener.ts.
    #[derive(Clone, PartialEq)]
    pub type Opener;

    #[wasm_bindgen(method)]
    fn open(this: &Opener, selection: JsValue, limits: JsValue, version: &str, wants_tabs: bool) -> js_sys::Promise;
    #[wasm_bindgen(method, setter, js_name = onProject)]
    fn set_on_project(this: &Opener, on_project: JsValue);
}

/// The files and folders that the user has chosen or dropped, not read yet.
pub struct Selection(JsValue);

/// What became of a [`Selection`].
pub enum Opened {
    Tabs(Vec<OpenedFile>),
    /// The folder view has taken it, or the user has kept the folder that was open.
    Nothing,
    /// With the reason.
    Refused(String),
}

impl Opener {
    /// `on_project` gets the files of a chart or an overlay that the user takes from the folder view into tabs.
    pub(super) fn listen_for_projects(&self, on_project: Callback<Vec<OpenedFile>>) {
        let on_project = Closure::<dyn Fn(JsValue)>::new(move |files| on_project.emit(from_js(&files)));
        self.set_on_project(on_project.into_js_value());
    }

    /// With `wants_tabs`, even a folder is read into tabs.
    pub(super) async fn read(self, selection: Selection, version: Version, wants_tabs: bool) -> Opened {
        let opening = self.open(selection.0, to_js(&LIMITS), &version.to_string(), wants_tabs);
        let outcome = opening.await.unwrap_or_else(|_| {
            "The folder view could not be downloaded. Check your connection, reload the page and try again.".into()
        });
        if outcome.is_undefined() {
            return Opened::Nothing;
        }
        match outcome.as_string() {
            Some(reason) => Opened::Refused(reason),
            None => Opened::Tabs(from_js(&outcome)),
        }
    }
}

#[derive(Serialize)]
struct Limits {
    bytes: usize,
    files: usize,
}

/// It has either a text or a fault.
#[derive(Deserialize)]
pub struct OpenedFile {
    name: String,
    text: Option<String>,
    mark: Option<ByteOrderMark>,
    fault: Option<ReadFault>,
}

#[derive(Deserialize)]
enum ReadFault {
    TooLarge,
    NotText,
    Unreadable,
}

impl OpenedFile {
    pub(super) fn document(&self) -> Option<Document> {
        Some(Document {
            mark: self.mark,
            ..Document::new(&self.name, self.text.as_ref()?)
        })
    }

    /// Why it was not opened.
    pub(crate) fn error_message(&self) -> Option<String> {
        let reason = match self.fault.as_ref()? {
            ReadFault::TooLarge => format!("is larger than the limit of {} MiB.", MAX_FILE_BYTES >> 20),
            ReadFault::NotText => {
                "is neither UTF-8 text nor UTF-16 with a byte order mark. Save it as UTF-8.".to_owned()
            }
            ReadFault::Unreadable => "could not be read.".to_owned(),
        };
        Some(format!("{} {reason}", self.name))
    }
}

pub(super) fn choose(on_select: Callback<Selection>) {
    choose_files(false, to_js_callback(on_select));
}

pub(super) fn choose_folder(on_select: Callback<Selection>) {
    choose_files(true, to_js_callback(on_select));
}

pub(super) fn listen_for_drops(on_select: Callback<Selection>) {
    on_files_dropped(to_js_callback(on_select));
}

fn to_js_callback(on_select: Callback<Selection>) -> JsValue {
    Closure::<dyn Fn(JsValue)>::new(move |selection| on_select.emit(Selection(selection))).into_js_value()
}
