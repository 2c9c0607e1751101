//! Opens any text as the content of a share link or a draft.
#![no_main]

use manifix_web::snapshot::Snapshot;

libfuzzer_sys::fuzz_target!(|json: &str| {
    if let Ok(snapshot) = Snapshot::from_json(json) {
        assert_eq!(Snapshot::from_json(&snapshot.to_json()).as_ref(), Ok(&snapshot));
    }
});
