//! Ways for a text to leave the page: the clipboard and downloads.

use manifix_protocol::File;
use wasm_bindgen::prelude::*;

use crate::json::to_js;

#[wasm_bindgen(raw_module = "/generated/bridge.js")]
extern "C" {
    pub(crate) fn save(name: &str, text: &str);
    /// `mark` is a `snapshot::Mark`, or null.
    #[wasm_bindgen(js_name = save)]
    pub(crate) fn save_marked(name: &str, text: &str, mark: JsValue);
    #[wasm_bindgen(js_name = saveZip)]
    fn save_zip_js(folder: &str, files: JsValue) -> js_sys::Promise;
}

/// Tells whether it worked: the code that writes a zip is downloaded first.
pub(crate) async fn save_zip(folder: &str, files: &[File]) -> bool {
    save_zip_js(folder, to_js(&files)).await.is_ok()
}

/// Tells whether the browser allowed it.
pub(crate) async fn copy(text: &str) -> bool {
    let clipboard = gloo::utils::window().navigator().clipboard();
    // There is none without HTTPS.
    !clipboard.is_undefined() && clipboard.write_text(text).await.is_ok()
}
