//! The playground inside `<manifix-playground>`, as web/embed/runtime.ts drives it.

mod link;
mod options;
mod view;

use std::rc::Rc;

use js_sys::Function;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Callback, Renderer};

pub use self::link::read_share_link;
use self::view::{Embedded, EmbeddedFile, EmbeddedProps};
use crate::{Editor, WorkerClient};

/// The one worker that all the playgrounds of a host's page share.
#[wasm_bindgen]
pub struct SharedChecker(WorkerClient);

#[wasm_bindgen]
impl SharedChecker {
    /// `locate` gives the URL of a file of the release.
    #[wasm_bindgen(constructor)]
    pub fn new(locate: Function) -> Self {
        let url_of = Callback::from(move |name: String| match locate.call1(&JsValue::NULL, &name.into()) {
            Ok(url) => url.as_string().unwrap_or_default(),
            Err(_) => String::new(),
        });
        Self(WorkerClient::start(url_of))
    }
}

/// See `Block` in web/embed/runtime.ts.
#[derive(Deserialize)]
struct Block {
    name: Option<String>,
    original: String,
    text: String,
}

/// One mounted playground.
#[wasm_bindgen]
pub struct Embed {
    app: AppHandle<Embedded>,
    props: EmbeddedProps,
}

#[wasm_bindgen]
impl Embed {
    /// Shows nothing until it is configured. `blocks` is the JSON of at least one `Block`.
    #[wasm_bindgen(constructor)]
    pub fn new(checker: &SharedChecker, root: Element, blocks: &str, on_edit: Function) -> Self {
        let blocks: Vec<Block> = manifix_json::from_str(blocks).expect("runtime.ts writes the blocks");
        let file_of = |block: Block| EmbeddedFile {
            name: block.name.map(Into::into),
            editor: Rc::new(Editor::new(&block.text)),
            original: with_lf_line_ends(&block.original),
        };
        let props = EmbeddedProps {
            checker: checker.0.clone(),
            files: blocks.into_iter().map(file_of).collect(),
            options: None,
            on_edit: Callback::from(move |()| drop(on_edit.call0(&JsValue::NULL))),
        };
        Self {
            app: Renderer::with_root_and_props(root, props.clone()).render(),
            props,
        }
    }

    /// Of each file.
    pub fn texts(&self) -> Vec<String> {
        self.props.files.iter().map(|file| file.editor.text()).collect()
    }

    /// Replaces the text of the first file, and what Reset goes back to.
    pub fn restart(&mut self, text: &str) {
        let file = &mut self.props.files[0];
        file.original = with_lf_line_ends(text);
        // A framework that binds the value hands every edit back, and the cursor has to stay.
        if file.is_edited() {
            file.editor.load(text);
        }
        self.app.update(self.props.clone());
    }

    /// Takes the element's attributes as JSON.
    pub fn configure(&mut self, options: &str) {
        let options = manifix_json::from_str(options).expect("runtime.ts writes the options");
        self.props.options = Some(Rc::new(options));
        self.app.update(self.props.clone());
    }

    pub fn close(self) {
        self.app.destroy();
    }
}

/// The editor has only LF, so a text needs the same to be compared with the editor's.
fn with_lf_line_ends(text: &str) -> yew::AttrValue {
    text.replace("\r\n", "\n").into()
}
