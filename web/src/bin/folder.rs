//! The folder view's wasm file. It is downloaded when a folder is first opened, by web/folder/folder-view.ts.

use js_sys::Function;
use manifix_web::folder::{FolderView, FolderViewProps, Host, Message};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Callback, Renderer};

#[wasm_bindgen(js_name = isCheckedInFolders)]
pub fn is_checked_in_folders(path: &str) -> bool {
    manifix_filetype::is_checked_in_folders(path)
}

#[wasm_bindgen(js_name = isData)]
pub fn is_data(path: &str) -> bool {
    manifix_filetype::is_data(path)
}

#[wasm_bindgen]
pub struct MountedFolder(AppHandle<FolderView>);

#[wasm_bindgen]
impl MountedFolder {
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element, host: Host) -> Self {
        Self(Renderer::with_root_and_props(root, FolderViewProps { host }).render())
    }

    /// Calls `reply` with whether the folder may be closed. The user is asked if that would lose changes.
    #[wasm_bindgen(js_name = askToClose)]
    pub fn ask_to_close(&self, reply: Function) {
        let reply = Callback::from(move |may_close: bool| drop(reply.call1(&JsValue::NULL, &may_close.into())));
        self.0.send_message(Message::CloseRequested(reply));
    }

    pub fn close(self) {
        self.0.destroy();
    }
}

/// The script that loads the wasm says what to mount.
fn main() {}
