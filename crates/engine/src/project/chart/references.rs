//! Compares the objects of one release with each other.

use manifix_check::{Pairing, Scopes, Source, Surroundings, check_references};
use manifix_diagnostic::{Diagnostic, FileId, FileSpan, Label, Place, RuleCode, SourceMap, Span};

use super::placement::place_of_reference;
use super::run::Run;

/// A warning on the document at this index of [`Run::documents`].
pub(super) struct Reference {
    pub(super) document: usize,
    pub(super) diagnostic: Diagnostic,
    /// Already in the chart's files, since they may be on other documents.
    pub(super) labels: Vec<Label<FileSpan>>,
}

pub(super) fn check(run: &Run) -> Vec<Reference> {
    // Each document stands as a file of its own, with its index for an id.
    let ids = (0..).map(FileId);
    let identity = |id| SourceMap::of_copy(FileSpan::new(id, Span::default()));
    let source_maps: Vec<_> = ids.clone().take(run.documents.len()).map(identity).collect();
    let mut sources = Vec::new();
    for ((document, source_map), file) in run.documents.iter().zip(&source_maps).zip(ids) {
        sources.push(Source {
            summary: &document.result.checked.summary,
            source_map,
            has_errors: document.has_errors(),
            file,
            scopes: Scopes {
                file: document.template,
                ..Scopes::default()
            },
        });
    }

    let document_of = |place: FileSpan| &run.documents[place.file.0 as usize];
    let mut references = Vec::new();
    for mut found in check_references(&sources, &Release { run }) {
        let mut places = found.labels.iter().map(|label| label.span).chain([found.span]);
        // Helm deletes a hook before it makes another with the same name.
        let is_hook_again = found.code == RuleCode::DuplicateObject && places.any(|place| document_of(place).is_hook);
        // What seems to be missing from a document with errors may only be misspelt.
        if found.is_error() || is_hook_again || document_of(found.span).has_errors() {
            continue;
        }
        let mut labels = std::mem::take(&mut found.labels);
        for label in &mut labels {
            label.span = place_of_reference(run.view(document_of(label.span)), label.span.span());
        }
        references.push(Reference {
            document: found.span.file.0 as usize,
            diagnostic: found.without_files(),
            labels,
        });
    }
    references
}

struct Release<'r> {
    run: &'r Run,
}

impl Surroundings for Release<'_> {
    /// A template that stopped, or a dependency that is missing, may supply anything.
    fn mentions(&self, _file: FileId, _text: &str) -> bool {
        self.run.rendering.helm_fails()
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
