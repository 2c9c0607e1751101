//! For the tests that keep a committed `types.d.ts` in step with its Rust types.

use std::{env, fs};

use ts_rs::{Config, TS};

const HEADER: &str = "// Made from the Rust types by `./dev typescript`.\n";

/// The exported TypeScript type of `T`, with its comment.
pub fn declaration<T: TS>() -> String {
    let comment = T::docs().unwrap_or_default();
    format!("\n{comment}export {}\n", T::decl(&Config::default()))
}

/// Panics unless the file at `path` holds just these `declarations`. `./dev typescript` has it written first.
pub fn assert_current(path: &str, declarations: &[String]) {
    let expected = HEADER.to_owned() + &declarations.concat();
    if env::var_os("WRITE_TYPESCRIPT").is_some() {
        fs::write(path, &expected).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == expected, "{path} is out of date: run `./dev typescript`");
}
