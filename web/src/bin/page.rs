//! The site's wasm file.

use manifix_web::{Opener, Playground, PlaygroundProps};
use wasm_bindgen::prelude::*;

/// Smaller than the default one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// `assets` is the URL of the release's folder, with its last slash.
#[wasm_bindgen(js_name = mountPlayground)]
pub fn mount_playground(assets: String, opener: Opener) {
    let root = gloo::utils::document()
        .get_element_by_id("manifix")
        .expect("index.html has the element");
    let props = PlaygroundProps {
        assets: assets.into(),
        opener,
    };
    yew::Renderer::<Playground>::with_root_and_props(root, props).render();
}

/// The script that loads the wasm says what to mount.
fn main() {}
