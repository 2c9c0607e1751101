//! What the fuzz targets share.

use std::sync::LazyLock;

use manifix_diagnostic::{Diagnostic, Edit, Patch, Place};
use manifix_engine::{Version, Workspace};

pub static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| Workspace::bundled(Version::NEWEST));

/// Panics unless every span lies between characters of `text`, and every fix can be applied to it.
pub fn assert_placed<P: Place + std::fmt::Debug>(text: &str, diagnostics: &[Diagnostic<P>]) {
    for diagnostic in diagnostics {
        let labels = diagnostic.labels.iter().map(|label| label.span);
        for place in labels.chain([diagnostic.span]) {
            assert!(text.get(place.span().range()).is_some(), "{diagnostic:?}");
        }
        for fix in &diagnostic.fixes {
            let edits: Vec<Edit> = fix
                .edits
                .iter()
                .map(|edit| Edit::replace(edit.span.span(), &edit.text))
                .collect();
            Patch::of(&edits).apply(text);
        }
    }
}
