//! One document of a template's output, with the origin of each of its bytes.

use manifix_diagnostic::{FileId, FileSpan, Span};
use manifix_helm::template::{Piece, Source, StepKind};
use manifix_helm::{RenderedTemplate, Rendering, ValuesFile};

/// Its spans count from the start of the document, as those of a check do.
#[derive(Clone, Copy)]
pub(super) struct DocumentView<'r> {
    pub(super) rendering: &'r Rendering,
    pub(super) template: &'r RenderedTemplate,
    pub(super) text: &'r str,
    start: usize,
}

impl<'r> DocumentView<'r> {
    pub(super) fn new(rendering: &'r Rendering, template: &'r RenderedTemplate, span: Span) -> Self {
        Self {
            rendering,
            template,
            text: span.of(template.output.text()),
            start: span.start,
        }
    }

    pub(super) fn whole(self) -> Span {
        Span::new(0, self.text.len())
    }

    pub(super) fn pieces_in(self, span: Span) -> impl Iterator<Item = Piece<'r>> {
        self.template.output.pieces_in(span.shifted(self.start))
    }

    /// The one byte at `offset`.
    pub(super) fn byte_at(self, offset: usize) -> Option<Piece<'r>> {
        self.pieces_in(Span::new(offset, offset + 1)).next()
    }

    pub(super) fn span_of(self, piece: Piece) -> Span {
        Span::new(piece.span.start - self.start, piece.span.end - self.start)
    }

    pub(super) fn place_at(self, offset: usize) -> FileSpan {
        self.template.output.place_at(self.start + offset)
    }

    pub(super) fn values_file(self, file: FileId) -> Option<&'r ValuesFile> {
        self.rendering.values_files.iter().find(|values| values.file == file)
    }

    /// The whole key or value that `piece` is a part of, if that is in a values file.
    pub(super) fn value_of(self, piece: Piece) -> Option<FileSpan> {
        let (Source::Copied { whole, .. } | Source::Rewritten { whole, .. }) = piece.source() else {
            return None;
        };
        self.values_file(whole.file).map(|_| whole)
    }
}

/// The actions that printed `piece`, from the innermost outwards, without those in archives.
pub(super) fn printers(piece: Piece) -> Vec<FileSpan> {
    let steps = piece.steps().into_iter();
    let prints = steps.filter(|step| matches!(step.kind, StepKind::Print | StepKind::Template(_)));
    prints.filter_map(|step| step.span).collect()
}
