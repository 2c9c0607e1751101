//! The exports of `manifix_web::embed` as a wasm file, which has nothing of the site.

use manifix_web as _;

fn main() {}
