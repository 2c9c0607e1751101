//! Reads any text as Go with markers, and generates from it.
#![no_main]

use manifix_engine::File;
use manifix_fuzz::{WORKSPACE, assert_placed};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut workspace = WORKSPACE.clone();
    let file = workspace.add(File::new("types.go", text));
    assert_placed(text, &workspace.check(file));
    assert_placed(text, &workspace.generate_crds().diagnostics);
    assert_placed(text, &workspace.generate_roles("role").diagnostics);
    if let Ok(project) = workspace.project() {
        workspace.scaffold(&project).ok();
    }
});
