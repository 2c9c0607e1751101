//! Compares the built objects with each other, for the references that a patch or a kustomization has a hand in.
//!
//! Those that lie wholly in resource files are compared as they are written, like any other files' references.

use manifix_check::{Pairing, Scopes, Source, Surroundings, check_references};
use manifix_diagnostic::{FileDiagnostic, FileId};
use manifix_kustomize::Outcome;

use super::Overlay;
use super::symptoms::Examination;

pub(super) fn warnings(overlay: &Overlay, examination: &Examination) -> Vec<FileDiagnostic> {
    let build = &overlay.build;
    // What seems to be missing may be in the part that was not built.
    if build.outcome() != Outcome::Builds || overlay.lacks_its_objects() {
        return Vec::new();
    }
    let mut sources = Vec::new();
    for (object, document) in build.objects.iter().zip(&examination.documents) {
        let Some(document) = document else { continue };
        sources.push(Source {
            summary: &document.checked.summary,
            source_map: &object.yaml.source_map,
            has_errors: document.checked.diagnostics.iter().any(|found| found.is_error()),
            file: overlay.project.file,
            scopes: Scopes::default(),
        });
    }
    let mut found = check_references(&sources, &OutsideBuild(overlay));
    found.retain(|warning| {
        let mut places = warning.labels.iter().map(|label| label.span).chain([warning.span]);
        !warning.is_error() && places.any(|place| overlay.is_kustomization_or_patch(place.file))
    });
    for warning in &mut found {
        // An edit of a resource would change every other overlay too.
        warning.fixes.retain(|fix| {
            fix.edits
                .iter()
                .all(|edit| overlay.is_kustomization_or_patch(edit.span.file))
        });
    }
    found
}

/// The files that are no part of this build. Another overlay may be applied to the same cluster.
struct OutsideBuild<'o>(&'o Overlay<'o>);

impl Surroundings for OutsideBuild<'_> {
    fn mentions(&self, _file: FileId, text: &str) -> bool {
        let is_outside = |file| !self.0.roles.contains_key(&file);
        self.0.workspace.has_file_with(text, is_outside)
    }

    fn generates(&self, _file: FileId, _name: &str) -> bool {
        false
    }

    fn sets_label(&self, _file: FileId, _key: &str) -> bool {
        false
    }

    fn has_replacements(&self, _file: FileId) -> bool {
        false
    }

    fn pairing(&self, _one: FileId, _other: FileId) -> Pairing {
        Pairing::Together
    }
}
