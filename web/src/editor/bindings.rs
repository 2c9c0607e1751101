//! The classes of `web/bridge/`, where their methods are described.

use wasm_bindgen::prelude::*;
use web_sys::Element;

// The wasm tests are served this path from tests/. For the site, web/bundle.js resolves it.
#[wasm_bindgen(raw_module = "/generated/bridge.js")]
extern "C" {
    #[derive(PartialEq)]
    pub(super) type Editor;

    #[wasm_bindgen(constructor)]
    pub(super) fn new(text: &str) -> Editor;
    #[wasm_bindgen(method)]
    pub(super) fn attach(this: &Editor, parent: &Element, on_event: JsValue, on_tooltip: JsValue, on_assist: JsValue);
    #[wasm_bindgen(method)]
    pub(super) fn detach(this: &Editor);
    #[wasm_bindgen(method)]
    pub(super) fn configure(this: &Editor, config: JsValue);
    #[wasm_bindgen(method)]
    pub(super) fn text(this: &Editor) -> js_sys::JsString;
    #[wasm_bindgen(method)]
    pub(super) fn content(this: &Editor) -> String;
    #[wasm_bindgen(method)]
    pub(super) fn length(this: &Editor) -> usize;
    #[wasm_bindgen(method, js_name = lineStart)]
    pub(super) fn line_start(this: &Editor) -> usize;
    #[wasm_bindgen(method)]
    pub(super) fn revision(this: &Editor) -> u32;
    #[wasm_bindgen(method)]
    pub(super) fn cursor(this: &Editor) -> usize;
    #[wasm_bindgen(method, js_name = canUndo)]
    pub(super) fn can_undo(this: &Editor) -> bool;
    #[wasm_bindgen(method, js_name = takePaste)]
    pub(super) fn take_paste(this: &Editor) -> bool;
    #[wasm_bindgen(method)]
    pub(super) fn undo(this: &Editor);
    #[wasm_bindgen(method)]
    pub(super) fn focus(this: &Editor);
    #[wasm_bindgen(method)]
    pub(super) fn announce(this: &Editor, message: &str);
    #[wasm_bindgen(method)]
    pub(super) fn mark(this: &Editor, revision: u32, marks: JsValue);
    #[wasm_bindgen(method)]
    pub(super) fn select(this: &Editor, revision: u32, start: usize, end: usize);
    #[wasm_bindgen(method)]
    pub(super) fn preview(this: &Editor, revision: u32, fix: JsValue) -> Option<String>;
    #[wasm_bindgen(method, js_name = applyFix)]
    pub(super) fn apply_fix(this: &Editor, revision: u32, fix: JsValue) -> bool;
    #[wasm_bindgen(method)]
    pub(super) fn rewrite(this: &Editor, revision: u32, text: &str) -> bool;
    #[wasm_bindgen(method)]
    pub(super) fn load(this: &Editor, text: &str);

    pub(crate) type Viewer;

    #[wasm_bindgen(constructor)]
    pub(crate) fn new(parent: &Element, label: &str, language: JsValue, text: &str, original: Option<&str>) -> Viewer;
    #[wasm_bindgen(method)]
    pub(crate) fn show(this: &Viewer, text: &str);
    #[wasm_bindgen(method)]
    pub(crate) fn destroy(this: &Viewer);

    pub(crate) type OutputView;

    #[wasm_bindgen(constructor)]
    pub(crate) fn new(parent: &Element, on_request: JsValue) -> OutputView;
    #[wasm_bindgen(method)]
    pub(super) fn show(this: &OutputView, editor: &Editor, state: JsValue, output: Option<&str>);
    #[wasm_bindgen(method)]
    pub(crate) fn destroy(this: &OutputView);
}
