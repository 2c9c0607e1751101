//! The classes of `web/bridge/`, where their methods are described.

use wasm_bindgen::prelude::*;
use web_sys::Element;

// Only a wasm build embeds the bundle, so that a native `cargo test` needs no Node.js.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen(module = "/generated/bridge.js"))]
#[cfg_attr(not(target_arch = "wasm32"), wasm_bindgen)]
extern "C" {
    #[derive(PartialEq)]
    pub(super) type Editor;

    #[wasm_bindgen(constructor)]
    pub(super) fn new(text: &str) -> Editor;
    #[wasm_bindgen(method)]
    pub(super) fn attach(this: &Editor, parent: &Element, on_edit: JsValue, on_tooltip: JsValue);
    #[wasm_bindgen(method)]
    pub(super) fn destroy(this: &Editor);
    #[wasm_bindgen(method)]
    pub(super) fn text(this: &Editor) -> String;
    #[wasm_bindgen(method)]
    pub(super) fn edits(this: &Editor) -> u32;
    #[wasm_bindgen(method, js_name = canUndo)]
    pub(super) fn can_undo(this: &Editor) -> bool;
    #[wasm_bindgen(method)]
    pub(super) fn undo(this: &Editor);
    #[wasm_bindgen(method)]
    pub(super) fn focus(this: &Editor);
    #[wasm_bindgen(method)]
    pub(super) fn mark(this: &Editor, edits: u32, marks: JsValue);
    #[wasm_bindgen(method)]
    pub(super) fn select(this: &Editor, edits: u32, range: JsValue);
    #[wasm_bindgen(method)]
    pub(super) fn splice(this: &Editor, edits: u32, fix: JsValue) -> bool;
    #[wasm_bindgen(method)]
    pub(super) fn rewrite(this: &Editor, edits: u32, text: &str) -> bool;
    #[wasm_bindgen(method)]
    pub(super) fn load(this: &Editor, text: &str);

    pub(super) type DiffView;

    #[wasm_bindgen(constructor)]
    pub(super) fn new(parent: &Element, before: &str, after: &str) -> DiffView;
    #[wasm_bindgen(method)]
    pub(super) fn destroy(this: &DiffView);
}
