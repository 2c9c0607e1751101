//! Puts quotes around a rendered scalar in the text that it was made from.
//!
//! The two quotes must be printed together whatever the values are. A `{{-` hides the line break after a scalar, so the
//! byte that follows it in the output may be lines away in the source, past an `end`, or in another file.

use manifix_diagnostic::{Edit, FileSpan, Place, Span};
use manifix_helm::template::syntax::Keyword;
use manifix_helm::template::{Role, Source};

use super::super::candidate::replace;
use super::Scene;
use crate::project::chart::source_line::SourceLine;

/// Whether `outer` is `inner` in quotes.
pub(super) fn is_quoted(outer: &str, inner: &str) -> bool {
    let inside = |quote| outer.strip_prefix(quote)?.strip_suffix(quote);
    !inner.is_empty() && inside('"').or_else(|| inside('\'')) == Some(inner)
}

/// The two insertions of `quote` for the rendered `scalar`. `None` if the source has no safe pair of places.
pub(super) fn around(scene: &Scene, scalar: Span, quote: &str) -> Option<[Edit<FileSpan>; 2]> {
    let copied = |offset: usize| match scene.document.byte_at(offset)?.source() {
        Source::Copied { span, role, .. } => Some((span, role)),
        _ => None,
    };
    let start_of = |(byte, role): (FileSpan, Role)| (byte.with_span(Span::empty_at(byte.start)), role);
    let end_of = |(byte, role): (FileSpan, Role)| (byte.with_span(Span::empty_at(byte.end)), role);
    let before = scalar.start.checked_sub(1).and_then(copied);
    let openings = [before.map(end_of), copied(scalar.start).map(start_of)];
    let closings = [copied(scalar.end).map(start_of), copied(scalar.end - 1).map(end_of)];

    for (opening, opening_role) in openings.into_iter().flatten() {
        for (closing, closing_role) in closings.into_iter().flatten() {
            if opening_role == closing_role && are_printed_together(scene, opening, closing) {
                return Some([replace(opening, quote), replace(closing, quote)]);
            }
        }
    }
    None
}

/// Whether the places are on one line and in one block, and no more of the scalar can be printed after them.
fn are_printed_together(scene: &Scene, opening: FileSpan, closing: FileSpan) -> bool {
    let line = SourceLine::at(scene.draft.text(opening.file), opening.start);
    if opening.file != closing.file || !(opening.start + 1..=line.end).contains(&closing.start) {
        return false;
    }
    let of_template = scene.document.rendering.syntax(opening.file);
    let Some(syntax) = of_template.or_else(|| scene.draft.values_syntax(opening.file)) else {
        return true;
    };
    let mut depth = 0;
    for action in syntax.actions() {
        let start = action.tag.span.start;
        let leaves_block = matches!(action.keyword, Some(Keyword::End | Keyword::Else));
        if start == closing.start {
            return depth == 0 && leaves_block;
        } else if (opening.start..closing.start).contains(&start) {
            match action.keyword {
                _ if leaves_block && depth == 0 => return false,
                Some(Keyword::End) => depth -= 1,
                Some(Keyword::If | Keyword::With | Keyword::Range) => depth += 1,
                _ => {}
            }
        }
    }
    depth == 0
}
