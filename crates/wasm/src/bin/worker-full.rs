//! The library's exports as a wasm file, with custom resources and the Go tools.

use manifix_wasm as _;

fn main() {}
