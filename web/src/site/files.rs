//! Files that the user opens or drops.

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use yew::Callback;

use crate::json::{from_js, to_js};
use crate::snapshot::{Document, MAX_TABS, Mark};

/// One file more than fits, so that the user can be told that some were left out.
const LIMITS: Limits = Limits {
    bytes: 32 << 20,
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

#[derive(Deserialize)]
pub struct Opened {
    name: String,
    text: Option<String>,
    mark: Option<Mark>,
    fault: Option<Fault>,
}

#[derive(Deserialize)]
enum Fault {
    TooLarge,
    NotText,
    Unreadable,
}

impl Opened {
    pub(super) fn document(&self) -> Option<Document> {
        Some(Document {
            mark: self.mark,
            ..Document::new(&self.name, self.text.as_ref()?)
        })
    }

    /// Why it was not opened.
    pub(super) fn remark(&self) -> Option<String> {
        let remark = match self.fault.as_ref()? {
            Fault::TooLarge => format!("is larger than the limit of {} MiB.", LIMITS.bytes >> 20),
            Fault::NotText => "is neither UTF-8 text nor UTF-16 with a byte order mark. Save it as UTF-8.".to_owned(),
            Fault::Unreadable => "could not be read.".to_owned(),
        };
        Some(format!("{} {remark}", self.name))
    }
}

pub(super) fn choose(on_open: Callback<Vec<Opened>>) {
    choose_files(to_js(&LIMITS), receiver(on_open));
}

pub(super) fn take_drops(on_open: Callback<Vec<Opened>>) {
    on_files_dropped(to_js(&LIMITS), receiver(on_open));
}

fn receiver(on_open: Callback<Vec<Opened>>) -> JsValue {
    Closure::<dyn Fn(JsValue)>::new(move |files| on_open.emit(from_js(&files))).into_js_value()
}
