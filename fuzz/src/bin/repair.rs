//! Checks and mends any text as a manifest.
#![no_main]

use manifix_engine::{Diagnostic, FixOptions};
use manifix_fuzz::{WORKSPACE, assert_placed};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let found = WORKSPACE.check_text(text);
    assert_placed(text, &found);
    let fixed = WORKSPACE.fix_text(text, FixOptions::default().guess(true));
    assert!(found.iter().any(Diagnostic::is_error) || fixed.text == text);
});
