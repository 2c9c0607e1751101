//! Checks and mends any text as a manifest.
#![no_main]

use manifix_engine::{Diagnostic, FixOptions};
use manifix_fuzz::{ENGINE, assert_placed};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let found = ENGINE.check(text);
    assert_placed(text, &found);
    let fixed = ENGINE.fix(text, FixOptions::default().guess(true));
    assert!(found.iter().any(Diagnostic::is_error) || fixed.text == text);
});
