//! Has `repair` and the gate go over kustomizations and patches, each in its own text and by a schema of its own.

mod kustomization;
mod patch;
mod swallowed;

use manifix_check::Checker;
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileSpan, Place, SourceMap, Span};
use manifix_kustomize::{FileRole, PatchUse};
use manifix_yaml::Document;
use rustc_hash::FxHashSet;

pub(crate) use kustomization::kustomization_as_meant;
pub(super) use patch::{is_list, operations, outermost_value, symptoms_of_unapplied_patches, target_kind};

use super::Overlay;
use super::symptoms::Examination;
use crate::check::second_look;

/// A kustomization, a patch file, or the lines of an inline patch with their indentation.
pub(super) struct Source<'o> {
    pub(super) place: FileSpan,
    /// `None` for a kustomization.
    patch: Option<&'o PatchUse>,
}

/// The kustomizations first, since a mistake in one may cut an inline patch short.
pub(super) fn sources<'o>(overlay: &'o Overlay) -> Vec<Source<'o>> {
    let mut sources = Vec::new();
    for file in overlay
        .build
        .files
        .iter()
        .filter(|file| file.role == FileRole::Kustomization)
    {
        let place = FileSpan::new(file.id, Span::new(0, overlay.text(file.id).len()));
        sources.push(Source { place, patch: None });
    }
    let mut seen = FxHashSet::default();
    for patch in &overlay.build.patches {
        if let Some(place) = patch::lines_of(overlay, patch).filter(|&place| seen.insert(place)) {
            let patch = Some(&**patch);
            sources.push(Source { place, patch });
        }
    }
    sources
}

impl Source<'_> {
    /// What the schema finds in it, whether or not that matters to Kustomize.
    pub(super) fn diagnose(&self, overlay: &Overlay, examination: &Examination) -> Vec<FileDiagnostic> {
        let may_hold_its_target = self
            .patch
            .is_some_and(|patch| patch.file.is_none() && !patch.has_target);
        if may_hold_its_target && let Some(found) = swallowed::target(overlay.text(self.place.file), self.place.span())
        {
            return vec![found.in_file(self.place.file)];
        }
        let text = overlay.text_at(self.place);
        let found = match self.patch {
            Some(patch) => patch::diagnose(overlay, &examination.documents, patch, text),
            None => kustomization::diagnose(text),
        };
        let source_map = SourceMap::of_copy(self.place);
        found
            .into_iter()
            .filter_map(|found| source_map.map_diagnostic(found))
            .collect()
    }
}

/// What `repair` makes of one document, before the gate.
fn search(checker: &Checker, document: &str) -> Vec<Diagnostic> {
    let parsed = Document::parse(document, Span::new(0, document.len()));
    manifix_repair::diagnose(checker, document, checker.check(&parsed))
}

/// Takes `diagnostics` of the part `span` of `text` through the gate, and gives them spans of `text`.
fn reviewed(checker: &Checker, text: &str, span: Span, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    second_look::review(
        checker,
        span.of(text),
        manifix_check::Content::Manifest,
        &mut diagnostics,
    );
    let source_map = SourceMap::of_copy(span.span());
    diagnostics
        .into_iter()
        .filter_map(|found| source_map.map_diagnostic(found))
        .collect()
}
