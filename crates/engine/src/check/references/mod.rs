//! Compares the objects of all inputs with each other, and adds what that shows to the report of a file.

#[cfg(feature = "full")]
mod scopes;
#[cfg(feature = "full")]
mod surroundings;

use std::sync::Arc;

use manifix_check::{Scopes, Source, check_references, is_encrypted};
use manifix_diagnostic::{FileDiagnostic, FileId, FileSpan, Files, Place, SourceMap};

use super::Analysis;
use super::document::CheckedDocument;
use crate::Workspace;

/// A document whose objects take part, with the way from its spans to its file.
pub(super) struct Participant {
    pub(super) document: Arc<CheckedDocument>,
    pub(super) source_map: SourceMap<FileSpan>,
}

/// What the references of a workspace show, by the file in which it is reported.
#[cfg(feature = "full")]
pub(crate) type References = rustc_hash::FxHashMap<FileId, Vec<FileDiagnostic>>;

impl Workspace {
    /// Adds what its references show to the `diagnostics` of `file`, which are and stay in the order of the text.
    pub(super) fn add_references(&self, file: FileId, diagnostics: &mut Vec<FileDiagnostic>) {
        let analysis = self.analysis(file);
        if analysis.participants.is_empty() {
            return;
        }
        let found = self.references_of(file, &analysis);
        if found.is_empty() {
            return;
        }
        let is_encrypted = is_encrypted(self.text(file));
        let own_count = diagnostics.len();
        for mut diagnostic in found {
            if is_encrypted || analysis.protected.contains(diagnostic.span.span()) {
                diagnostic.fixes.clear();
            }
            if let Some(error) = error_at(&mut diagnostics[..own_count], diagnostic.span) {
                // One cause has one diagnostic. What the other end says is a better guess than any from the text alone.
                let sure_count = error.fixes.iter().take_while(|fix| fix.sure).count();
                if let Some(fix) = diagnostic.fixes.pop() {
                    error.fixes.retain(|other| other.edits != fix.edits || other.sure);
                    error.fixes.insert(sure_count, fix);
                }
                error.labels.append(&mut diagnostic.labels);
            } else if !diagnostic.is_error() && !is_among(&diagnostics[..own_count], &diagnostic) {
                diagnostics.push(diagnostic);
            }
        }
        super::sort(diagnostics);
        // Aliases lead several references to one place.
        diagnostics.dedup();
    }

    #[cfg(feature = "full")]
    fn references_of(&self, file: FileId, _analysis: &Analysis) -> Vec<FileDiagnostic> {
        let references = self
            .cache
            .of_inputs
            .references
            .get_or_init(|| self.check_all_references());
        references.get(&file).cloned().unwrap_or_default()
    }

    #[cfg(feature = "full")]
    fn check_all_references(&self) -> References {
        let mut manifests = Vec::new();
        let mut others = Vec::new();
        for entry in self.inputs_in(crate::Language::Yaml) {
            let analysis = self.analysis(entry.id);
            if analysis.participants.is_empty() {
                others.push(entry);
            } else {
                manifests.push((entry, analysis));
            }
        }
        let kustomizations = &self.layout().kustomizations;
        let paths: Vec<_> = manifests
            .iter()
            .map(|(entry, _)| manifix_filetree::normalized(&entry.file.path))
            .collect();
        let mut sources = Vec::new();
        for (index, scopes) in scopes::arrange(&paths, kustomizations) {
            let (entry, analysis) = &manifests[index];
            sources.extend(sources_of(entry.id, analysis, scopes));
        }

        let surroundings = surroundings::OtherFiles::new(self, others);
        let mut references = References::default();
        for diagnostic in check_references(&sources, &surroundings) {
            references.entry(diagnostic.span.file).or_default().push(diagnostic);
        }
        references
    }

    /// In the small build each file is judged by itself.
    #[cfg(not(feature = "full"))]
    fn references_of(&self, file: FileId, analysis: &Analysis) -> Vec<FileDiagnostic> {
        let sources: Vec<Source> = sources_of(file, analysis, Scopes::default()).collect();
        check_references(&sources, &NoOtherFiles)
    }
}

fn sources_of(file: FileId, analysis: &Analysis, scopes: Scopes) -> impl Iterator<Item = Source<'_>> {
    analysis.participants.iter().map(move |participant| Source {
        summary: &participant.document.summary,
        source_map: &participant.source_map,
        has_errors: participant
            .document
            .diagnostics
            .iter()
            .any(|diagnostic| diagnostic.is_error()),
        file,
        scopes,
    })
}

/// An overlay may have found the same between the objects that it builds. `diagnostics` are in the order of the text.
fn is_among(diagnostics: &[FileDiagnostic], other: &FileDiagnostic) -> bool {
    let first = diagnostics.partition_point(|diagnostic| diagnostic.span.start < other.span.start);
    let mut at_start = diagnostics[first..]
        .iter()
        .take_while(|found| found.span.start == other.span.start);
    at_start.any(|found| found.code == other.code)
}

fn error_at(diagnostics: &mut [FileDiagnostic], span: FileSpan) -> Option<&mut FileDiagnostic> {
    let first = diagnostics.partition_point(|diagnostic| diagnostic.span.start < span.start);
    diagnostics[first..]
        .iter_mut()
        .take_while(|diagnostic| diagnostic.span.start == span.start)
        .find(|diagnostic| diagnostic.span == span && diagnostic.is_error())
}

#[cfg(not(feature = "full"))]
struct NoOtherFiles;

#[cfg(not(feature = "full"))]
impl manifix_check::Surroundings for NoOtherFiles {
    fn mentions(&self, _file: FileId, _text: &str) -> bool {
        false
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

    fn pairing(&self, _one: FileId, _other: FileId) -> manifix_check::Pairing {
        manifix_check::Pairing::Apart
    }
}
