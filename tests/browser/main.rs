//! Runs in Chromium, through `./dev wasm`.
#![cfg(target_arch = "wasm32")]

mod api;
mod editor;
mod results;
mod support;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
