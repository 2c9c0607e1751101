//! Ways for a text to leave the page: the clipboard and downloads.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "/generated/bridge.js")]
extern "C" {
    pub(crate) fn save(name: &str, text: &str);
}

/// Tells whether the browser allowed it.
pub(crate) async fn copy(text: &str) -> bool {
    let clipboard = gloo::utils::window().navigator().clipboard();
    // There is none without HTTPS.
    !clipboard.is_undefined() && clipboard.write_text(text).await.is_ok()
}
