//! Reads any text as Go with markers, and generates from it.
#![no_main]

use manifix_engine::{CrdOptions, Project, SourceFile, generate_roles, scaffold};
use manifix_fuzz::{ENGINE, assert_placed};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (files, options) = ([SourceFile::new("types.go", text)], CrdOptions::default());
    assert_placed(text, &ENGINE.check_go(&files, &options)[0]);
    assert_placed(text, &ENGINE.generate_crds(&files, &options, None).diagnostics[0]);
    assert_placed(text, &generate_roles(&files, "role").diagnostics[0]);
    Project::of(&files, &options)
        .and_then(|project| scaffold(&project, None))
        .ok();
});
