//! Makes `types.d.ts`, the types that web/bridge exchanges with the worker. The file is committed, so that `tsc` needs
//! no Rust build.

use manifix_diagnostic::typescript::{assert_current, declaration};

use crate::assist::{Completion, CompletionKind, Completions, Hover, Range, Summary};
use crate::output::{Link, ListedProject, Output, OutputFault};
use crate::{AssistQuery, RenderOptions};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/types.d.ts");

#[test]
fn the_committed_typescript_types_are_current() {
    let declarations = [
        declaration::<AssistQuery>(),
        declaration::<Range>(),
        declaration::<Summary>(),
        declaration::<Hover>(),
        declaration::<Completions>(),
        declaration::<Completion>(),
        declaration::<CompletionKind>(),
        declaration::<RenderOptions>(),
        declaration::<Output>(),
        declaration::<ListedProject>(),
        declaration::<Link>(),
        declaration::<OutputFault>(),
    ];
    assert_current(PATH, &declarations);
}
