//! What the view needs of the script that has read the folder. See `Host` in web/folder/folder-view.ts.

use js_sys::{ArrayBuffer, JsString, Promise};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Host;

    #[wasm_bindgen(method, getter)]
    pub(super) fn assets(this: &Host) -> String;
    #[wasm_bindgen(method, getter)]
    pub(super) fn name(this: &Host) -> String;
    #[wasm_bindgen(method, getter)]
    pub(super) fn version(this: &Host) -> String;
    #[wasm_bindgen(method, getter)]
    pub(super) fn files(this: &Host) -> Vec<SourceFile>;
    #[wasm_bindgen(method, getter)]
    pub(super) fn unreadable(this: &Host) -> JsValue;
    #[wasm_bindgen(method, js_name = saveZip)]
    pub(super) fn save_zip(this: &Host, changes: JsValue, with_unchanged: bool) -> Promise;
    #[wasm_bindgen(method, js_name = openAsTabs)]
    pub(super) fn open_as_tabs(this: &Host, changes: JsValue);
    #[wasm_bindgen(method, js_name = scrollTo)]
    pub(super) fn scroll_to(this: &Host, id: &str);
    #[wasm_bindgen(method)]
    pub(super) fn close(this: &Host);

    /// A file as it was read.
    pub(super) type SourceFile;

    #[wasm_bindgen(method, getter)]
    pub(super) fn name(this: &SourceFile) -> String;
    /// With its own line ends.
    #[wasm_bindgen(method, getter)]
    pub(super) fn text(this: &SourceFile) -> JsString;
    /// In place of a text.
    #[wasm_bindgen(method, getter)]
    pub(super) fn bytes(this: &SourceFile) -> Option<ArrayBuffer>;
}
