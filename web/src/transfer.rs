//! Ways for a text to leave the page: the clipboard and downloads.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::json::to_js;

#[wasm_bindgen(raw_module = "/generated/bridge.js")]
extern "C" {
    pub(crate) fn save(name: &str, text: &str);
    /// `mark` is a `snapshot::ByteOrderMark`, or null.
    #[wasm_bindgen(js_name = save)]
    pub(crate) fn save_marked(name: &str, text: &str, mark: JsValue);
    #[wasm_bindgen(js_name = saveZip)]
    fn save_zip_js(folder: &str, files: JsValue) -> js_sys::Promise;
}

/// Each file has a `name` and a `text`. Returns whether it worked, since the code that writes a zip is downloaded first.
pub(crate) async fn save_zip(folder: &str, files: &[impl Serialize]) -> bool {
    save_zip_js(folder, to_js(&files)).await.is_ok()
}

/// Returns whether the browser allowed it.
pub(crate) async fn copy(text: &str) -> bool {
    let clipboard = gloo::utils::window().navigator().clipboard();
    // There is no clipboard without HTTPS.
    if clipboard.is_undefined() {
        return false;
    }
    clipboard.write_text(text).await.is_ok()
}
