//! Files that the user opens or drops.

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
    fn choose_files(limits: JsValue, on_open: JsValue);
    #[wasm_bindgen(js_name = onFilesDropped)]
    fn on_files_dropped(limits: JsValue, on_open: JsValue);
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
    pub(super) fn error_message(&self) -> Option<String> {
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

pub(super) fn choose(on_open: Callback<Vec<OpenedFile>>) {
    choose_files(to_js(&LIMITS), to_js_callback(on_open));
}

pub(super) fn listen_for_drops(on_open: Callback<Vec<OpenedFile>>) {
    on_files_dropped(to_js(&LIMITS), to_js_callback(on_open));
}

fn to_js_callback(on_open: Callback<Vec<OpenedFile>>) -> JsValue {
    Closure::<dyn Fn(JsValue)>::new(move |files| on_open.emit(from_js(&files))).into_js_value()
}
