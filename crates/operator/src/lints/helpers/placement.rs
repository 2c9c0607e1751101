//! Inserts RBAC markers where controller-gen reads them.

use manifix_diagnostic::Edit;
use manifix_go::marker::Place;
use manifix_go::{File, lines};

use crate::syntax::keyword_position;

/// Inserts `comments` at the top level, above the declaration that holds `offset`, or else above the first one.
/// `None` if the file declares nothing.
pub(crate) fn insert_above_declaration(file: &File, offset: usize, comments: &[&str]) -> Option<Edit> {
    let declaration_start = declaration_start_at(file, offset)?;
    let mut new_lines = comments.to_vec();

    // A new block would come between a type and the block of markers above its doc comment, so join that block.
    let markers_above = file.markers_before(declaration_start);
    if let Some(marker) = markers_above.iter().find(|marker| marker.place == Place::AboveType) {
        return Some(lines::insert_above(file.text(), marker.span.start, new_lines));
    }

    // A blank line keeps the markers out of the doc comment.
    new_lines.push("");
    let start = file
        .doc_span(declaration_start)
        .map_or(declaration_start, |doc| doc.start);
    Some(lines::insert_above(file.text(), start, new_lines))
}

fn declaration_start_at(file: &File, offset: usize) -> Option<usize> {
    let start_of = |declaration| file.token_span(keyword_position(declaration)).start;
    let declarations = file.declarations();
    let enclosing = declarations.iter().rfind(|declaration| start_of(declaration) <= offset);
    enclosing.or(declarations.first()).map(start_of)
}
