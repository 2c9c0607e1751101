//! Moves fixes into a block whose lines have a margin in the file. Each line that a fix writes must get it too.

use manifix_diagnostic::{Diagnostic, Edit, Patch, Span};

use crate::check::part::Part;

pub(in crate::check) fn lower_with_margin(part: &Part, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
    let fixes = std::mem::take(&mut diagnostic.fixes);
    let mut lowered = part.source_map.map_diagnostic(diagnostic)?;
    for mut fix in fixes {
        fix.edits = vec![as_one_edit(part, &fix.edits)?];
        lowered.fixes.push(fix);
    }
    Some(lowered)
}

/// One edit of the file, which rewrites every line from the first of `edits` to the last.
fn as_one_edit(part: &Part, edits: &[Edit]) -> Option<Edit> {
    let text = &*part.text;
    let touched = edits.first()?.span.cover(edits.last()?.span);
    let start = text[..touched.start].rfind('\n').map_or(0, |newline| newline + 1);
    let end = text[touched.end..]
        .find('\n')
        .map_or(text.len(), |newline| touched.end + newline + 1);

    let patched = Patch::of(edits).apply(text);
    let new_lines = &patched[start..patched.len() - (text.len() - end)];
    let mut replacement = String::new();
    for line in new_lines.split_inclusive('\n') {
        replacement += if line.trim().is_empty() {
            part.margin.trim_end()
        } else {
            &part.margin
        };
        replacement += line;
    }
    let span = Span::new(line_start_in_file(part, start)?, line_start_in_file(part, end)?);
    Some(Edit::replace(span, replacement))
}

/// Where the line that starts at `offset` of the block starts in the file, before its margin.
fn line_start_in_file(part: &Part, offset: usize) -> Option<usize> {
    match offset.checked_sub(1) {
        Some(newline) => Some(part.source_map.source(Span::new(newline, offset))?.end),
        None => Some(part.start),
    }
}
