//! Asks for help at several places of any text, all of which is read through its outline.
#![no_main]

use manifix_engine::File;
use manifix_fuzz::WORKSPACE;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut workspace = WORKSPACE.clone();
    let file = workspace.add(File::new("manifest.yaml", text));
    workspace.assist(Some(file), |assistant| {
        for at in (1..=4).map(|quarter| text.floor_char_boundary(text.len() * quarter / 4)) {
            let ranges = [
                assistant.hover(text, at).map(|it| it.range),
                assistant.complete(text, at).map(|it| it.range),
            ];
            assert!(
                ranges
                    .iter()
                    .flatten()
                    .all(|range| text.get(range.start..range.end).is_some())
            );
            assistant.breadcrumb(text, at);
        }
        assistant.locate(text, text, &[]);
    });
});
