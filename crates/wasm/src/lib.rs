//! The engine's two hosts in wasm: `api` for the npm package, and `session` for the page's worker.

mod api;
mod session;

pub use api::Workspace;

/// Smaller and faster than the default one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
