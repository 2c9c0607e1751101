//! Renders any text as a chart's template, and holds each origin against the file that it names.
#![no_main]

use std::path::Path;

use manifix_filetree::FileTree;
use manifix_helm::template::Source;
use manifix_helm::{Cache, Options};

const VALUES: &str = include_str!("../../../tests/charts/expressions/values.yaml");

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = [
        ("Chart.yaml", "name: a\nversion: 1.0.0\n"),
        ("values.yaml", VALUES),
        ("templates/a.yaml", text),
    ];
    let rendering = manifix_helm::render(
        &FileTree::of_texts(files),
        Path::new(""),
        &Options::default(),
        &Cache::default(),
    );
    for fault in &rendering.faults {
        assert!(!fault.message().is_empty());
        let span = fault.span.expect("every fault of a template has a place");
        assert!(
            files[span.file.0 as usize].1.get(span.start..span.end).is_some(),
            "{fault:?}"
        );
    }
    let output = &rendering.templates[0].output;
    for piece in output.pieces() {
        if let Source::Copied { span, .. } = piece.source() {
            let written = &files[span.file.0 as usize].1.as_bytes()[span.start..span.end];
            let printed = &output.text().as_bytes()[piece.span.range()];
            assert_eq!(written, printed, "{piece:?}");
        }
    }
});
