//! The library's exports as a wasm file: all that built-in kinds need, and no more.

use manifix_wasm as _;

fn main() {}
