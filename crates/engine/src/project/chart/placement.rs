//! Finds the place to edit for a span of a rendered document.

use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileSpan, Label, Place, RuleCode, Span};
use manifix_helm::template::{Piece, Role, Source};

use super::document::{DocumentView, printers};

pub(super) const PRINTED_HERE: &str = "printed here";

/// Moves a diagnostic of `document` to the chart's files, without its fixes.
pub(super) fn placed(document: DocumentView, found: &Diagnostic) -> FileDiagnostic {
    let mut place = place_of(document, found.span);
    let mut labels = Vec::new();
    for label in &found.labels {
        labels.push(Label {
            span: place_of(document, label.span),
            message: label.message.clone(),
        });
    }
    if let (RuleCode::DuplicateKey, [other]) = (found.code, &found.labels[..]) {
        [place, labels[0].span] = parting_of_ways(document, [found.span, other.span]);
    } else {
        labels.extend(printer_label(document, found.span, place));
    }
    labels.retain(|label| label.span != place);
    Diagnostic {
        labels,
        ..Diagnostic::new(found.severity, found.code, place, found.message.clone())
    }
}

/// The key or value that `span` shows, the template's own text, or else the action that printed it.
pub(super) fn place_of(document: DocumentView, span: Span) -> FileSpan {
    let pieces = written_pieces(document, span);
    let values: Vec<FileSpan> = pieces.iter().filter_map(|&piece| document.value_of(piece)).collect();
    let is_users = |value: &&FileSpan| document.values_file(value.file).is_some_and(|file| file.is_users);
    let is_one_value = values.len() == pieces.len() && values.windows(2).all(|pair| pair[0] == pair[1]);
    let has_key = span.of(document.text).contains(": ");
    let value = match values.iter().find(is_users) {
        Some(&value) if !has_key => Some(value),
        _ if is_one_value || has_key => pieces.first().and_then(|&first| document.value_of(first)),
        _ => None,
    };

    let Some(&first) = pieces.first() else {
        return document.place_at(span.start);
    };
    match (value, first.source()) {
        // Of a text of many lines, only the part at fault.
        (Some(value), Source::Copied { span: part, whole, .. }) if whole == value && whole.span().len() > 120 => part,
        (Some(value), _) => value,
        (
            None,
            Source::Copied {
                role: Role::Literal | Role::File,
                span,
                ..
            },
        ) => span,
        (None, _) => printers(first).first().copied().unwrap_or(first.place()),
    }
}

/// Those of the first line of `span`, without the padding and the quotes that functions add, if any others are there.
fn written_pieces<'r>(document: DocumentView<'r>, span: Span) -> Vec<Piece<'r>> {
    let first_line = span.of(document.text).lines().next().unwrap_or_default();
    let span = match first_line.len() {
        0 => Span::new(span.start.saturating_sub(1), span.start),
        length => Span::new(span.start, span.start + length),
    };
    let is_made = |piece: &Piece| matches!(piece.source(), Source::Padding { .. } | Source::Computed { .. });
    let (made, written): (Vec<Piece>, Vec<Piece>) = document.pieces_in(span).partition(is_made);
    if written.is_empty() { made } else { written }
}

/// A label on the action that brought the text at `place` into the output, if that text is in a helper or a value.
pub(super) fn printer_label(document: DocumentView, span: Span, place: FileSpan) -> Option<Label<FileSpan>> {
    let printers = printers(*written_pieces(document, span).first()?);
    let outermost = *printers.last()?;
    let is_elsewhere = outermost.file != place.file || !outermost.span().contains(place.span());
    is_elsewhere.then(|| Label {
        span: outermost,
        message: PRINTED_HERE.into(),
    })
}

/// Two equal keys may be the very same text of a helper. What is to edit is one of the two actions that print it.
fn parting_of_ways(document: DocumentView, keys: [Span; 2]) -> [FileSpan; 2] {
    let [one, other] = keys.map(|key| {
        let mut way = document.byte_at(key.start).map(printers).unwrap_or_default();
        way.reverse();
        way.push(place_of(document, key));
        way
    });
    let shared = one.iter().zip(&other).take_while(|(a, b)| a == b).count();
    [one, other].map(|way| {
        let last = way[way.len() - 1];
        let is_value = document.values_file(last.file).is_some();
        way.get(shared).copied().filter(|_| !is_value).unwrap_or(last)
    })
}

/// As [`place_of`], but for what a helper works out it is the action that calls the helper. Two objects that share a
/// name, or miss each other, seldom do so by the fault of the helper that makes all names.
pub(super) fn place_of_reference(document: DocumentView, span: Span) -> FileSpan {
    let place = place_of(document, span);
    let printers = written_pieces(document, span)
        .first()
        .map(|&first| printers(first))
        .unwrap_or_default();
    printers
        .last()
        .copied()
        .filter(|_| printers.contains(&place))
        .unwrap_or(place)
}
