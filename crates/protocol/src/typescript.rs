//! Makes `types.d.ts`, the types that web/bridge exchanges with the worker. The file is committed, so that `tsc` needs
//! no Rust build.

use std::{env, fs};

use ts_rs::{Config, TS};

use crate::AssistQuery;
use crate::assist::{Completion, CompletionKind, Completions, Hover, Range, Summary};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/types.d.ts");

fn declaration<T: TS>() -> String {
    let comment = T::docs().unwrap_or_default();
    format!("\n{comment}export {}\n", T::decl(&Config::default()))
}

fn declarations() -> String {
    let parts = [
        "// Made from the Rust types by `./dev typescript`.\n".to_owned(),
        declaration::<AssistQuery>(),
        declaration::<Range>(),
        declaration::<Summary>(),
        declaration::<Hover>(),
        declaration::<Completions>(),
        declaration::<Completion>(),
        declaration::<CompletionKind>(),
    ];
    parts.concat()
}

#[test]
fn the_committed_typescript_types_are_current() {
    if env::var_os("WRITE_TYPESCRIPT").is_some() {
        fs::write(PATH, declarations()).unwrap();
    }
    let committed = fs::read_to_string(PATH).unwrap().replace("\r\n", "\n");
    assert!(
        committed == declarations(),
        "types.d.ts is out of date: run `./dev typescript`"
    );
}
