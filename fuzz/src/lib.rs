//! What the fuzz targets share.

use std::sync::LazyLock;

use manifix_diagnostic::{Diagnostic, Patch};
use manifix_engine::{Engine, Version};

pub static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(manifix_schema::bundled_pack(Version::NEWEST)).expect("the pack is sound"));

/// Panics unless every span lies between characters of `text`, and every fix can be applied to it.
pub fn assert_placed(text: &str, diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let mut spans = diagnostic
            .labels
            .iter()
            .map(|label| label.span)
            .chain([diagnostic.span]);
        assert!(spans.all(|span| text.get(span.range()).is_some()), "{diagnostic:?}");
        for fix in &diagnostic.fixes {
            let mut patch = Patch::default();
            assert!(patch.add(&fix.edits), "{fix:?}");
            patch.apply(text);
        }
    }
}
