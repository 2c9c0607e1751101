//! Makes `types.d.ts` from the Rust types. The file is committed, so that `tsc` needs no wasm build.

use manifix_diagnostic::typescript::{assert_current, declaration};
use manifix_engine::report::{Edit, Fix, Label, Problem, Range};

use super::files::{ChartOptions, CheckFilesResult, FileResult, FixFilesResult, RenderResult};
use super::generator_types::{GenerateOptions, GenerateResult, ProblemInFile, SampleResult, SourceFile};
use super::types::{CheckResult, FixOptions, FixResult};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/types.d.ts");

#[test]
fn the_committed_typescript_types_are_current() {
    let declarations = [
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
        declaration::<ChartOptions>(),
        declaration::<RenderResult>(),
        declaration::<GenerateResult>(),
        declaration::<SampleResult>(),
    ];
    assert_current(PATH, &declarations);
}
