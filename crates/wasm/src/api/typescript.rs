//! Makes `types.d.ts` from the Rust types. The file is committed, so that `tsc` needs no wasm build.

use std::{env, fs};

use manifix_engine::report::{Edit, Fix, Label, Problem, Range};
use ts_rs::{Config, TS};

use super::files::{CheckFilesResult, FileResult, FixFilesResult};
use super::generator_types::{GenerateOptions, GenerateResult, ProblemInFile, SampleResult, SourceFile};
use super::types::{CheckResult, FixOptions, FixResult};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/types.d.ts");

fn declaration<T: TS>() -> String {
    let comment = T::docs().unwrap_or_default();
    format!("\n{comment}export {}\n", T::decl(&Config::default()))
}

fn declarations() -> String {
    let parts = [
        "// Made from the Rust types by `./dev typescript`.\n".to_owned(),
        declaration::<Range>(),
        declaration::<Problem>(),
        declaration::<Label>(),
        declaration::<Fix>(),
        declaration::<Edit>(),
        declaration::<CheckResult>(),
        declaration::<FixOptions>(),
        declaration::<FixResult>(),
        declaration::<FileResult>(),
        declaration::<CheckFilesResult>(),
        declaration::<FixFilesResult>(),
        declaration::<SourceFile>(),
        declaration::<GenerateOptions>(),
        declaration::<ProblemInFile>(),
        declaration::<GenerateResult>(),
        declaration::<SampleResult>(),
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
