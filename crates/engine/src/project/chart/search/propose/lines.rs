//! Candidates that shift one line of a template, a helper or a values file.

use manifix_diagnostic::{Edit, FileId, FileSpan, Place, Span};
use manifix_helm::template::{Role, Source};
use manifix_yaml::outline::{Form, Line, Shape};

use super::super::candidate::{Candidate, Mistake, Support, replace};
use super::super::costs;
use super::{Scene, suspects};
use crate::project::chart::document::printers;
use crate::project::chart::source_line::SourceLine;

/// The line of a file whose indentation decides that of a rendered line.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    file: FileId,
    line: SourceLine<'a>,
    /// Whether its spaces are printed as they are. They are not if it has been parsed and written again.
    is_copied: bool,
}

/// `is_faulty` tells whether an error is on the line or just under it. Only then is an edit without a preview made.
pub(super) fn shifts(scene: &Scene, index: usize, is_faulty: bool) -> Vec<Candidate> {
    let Some(origin) = origin_of(scene, index).filter(|origin| origin.is_copied || is_faulty) else {
        return Vec::new();
    };
    let mut shifts = if origin.is_copied {
        suspects::shifts(&scene.lines, index)
    } else if has_room_to_the_left(scene, index, origin) {
        vec![2, -2]
    } else {
        // To the left it would leave what is printed, which hides the error and does not mend it.
        vec![2]
    };
    // Helm drops a key that has lost its children, which hides the error too.
    shifts.retain(|&by| origin.is_copied || !reaches_own_children(origin.line, by));
    let copies = copies_of(scene, origin, index);
    let mut candidates = Vec::new();
    for by in shifts {
        let Some(candidate) = shift(scene, index, by) else {
            continue;
        };
        if origin.is_copied {
            let preview = copies
                .iter()
                .filter_map(|line| shifted(scene.document.text, line.start, by));
            candidates.push(candidate.with_preview(preview.collect()));
        } else {
            candidates.push(candidate);
        }
    }
    if !origin.is_copied {
        candidates.extend(emptied_parent(origin));
    }
    candidates
}

/// Whether the line at `index` is still printed if its source moves a step to the left.
fn has_room_to_the_left(scene: &Scene, index: usize, origin: Origin) -> bool {
    let ancestors = suspects::ancestors(&scene.lines, index).map_while(|ancestor| origin_of(scene, ancestor));
    let outermost = ancestors.take_while(|ancestor| ancestor.file == origin.file).last();
    outermost.is_some_and(|Origin { line, .. }| {
        let first_column = line.indent() + Shape::read(line.content()).body;
        origin.line.indent() >= first_column + 2
    })
}

/// Whether the key on `line` comes to stand beside the keys that are now under it.
fn reaches_own_children(line: SourceLine, by: isize) -> bool {
    let columns = line.indent() + 1..=line.indent().saturating_add_signed(by);
    let is_child = |next: SourceLine| columns.contains(&next.indent()) && !next.content().starts_with('-');
    let next = line.below().find(|next| next.is_literal());
    !line.content().starts_with('-') && next.is_some_and(is_child)
}

/// For a key with no value among the siblings above: it has slid in among its children, or they out of it.
/// `toYaml` sorts it away from them or Helm drops it, so the rendered lines do not show that.
fn emptied_parent(origin: Origin) -> Option<Candidate> {
    let indent = origin.line.indent();
    let has_no_value = |line: &SourceLine| Shape::read(line.content()).form == Form::Absent;
    let above = origin.line.above().filter(|line| line.is_literal());
    let parent = above.take_while(|line| line.indent() == indent).find(has_no_value)?;
    let grandparent = parent.above().find(|line| line.is_literal() && line.indent() < indent);
    if grandparent.is_some_and(|line| line.indent() + 2 < indent) {
        return shift_in_file(origin.file, parent, -2, parent_in_file(parent, -2));
    }

    let below = parent.below().filter(|line| line.is_literal());
    let mut children = below.take_while(|line| line.indent() == indent && !has_no_value(line));
    let first_child = children.next()?;
    let mut candidate = shift_in_file(origin.file, first_child, 2, parent_in_file(first_child, 2))?;
    for child in children {
        candidate
            .edits
            .push(replace(FileSpan::new(origin.file, Span::empty_at(child.start)), "  "));
    }
    if let Mistake::Shift { further_lines, .. } = &mut candidate.mistake {
        *further_lines = candidate.edits.len() - 1;
    }
    Some(candidate)
}

/// The key that `line` comes to stand under in its own file.
fn parent_in_file(line: SourceLine, by: isize) -> Option<String> {
    let indent = line.indent().saturating_add_signed(by);
    let parent = line
        .above()
        .find(|above| above.is_literal() && above.indent() < indent)?;
    Some(Shape::read(parent.content()).key?.of(parent.content()).to_owned())
}

/// Shifts the source of the rendered line at `index`.
pub(super) fn shift(scene: &Scene, index: usize, by: isize) -> Option<Candidate> {
    let origin = origin_of(scene, index)?;
    let line = scene.lines[index];
    // `toYaml` sorts the keys, so the lines above it are other ones in the output.
    let parent = if origin.is_copied {
        suspects::parent_key(&scene.lines, index, line.indent.len().saturating_add_signed(by))
    } else {
        parent_in_file(origin.line, by)
    };
    let mut candidate = shift_in_file(origin.file, origin.line, by, parent)?;
    let first_byte = scene
        .document
        .byte_at(line.content_span().start + Shape::read(line.content).body);
    let outermost = first_byte.and_then(|byte| printers(byte).pop());
    candidate.printer =
        outermost.filter(|it| it.file != origin.file || !origin.line.content_span().contains(it.span()));
    Some(candidate)
}

pub(super) fn shift_in_file(file: FileId, line: SourceLine, by: isize, parent: Option<String>) -> Option<Candidate> {
    let written = line.indent();
    let wanted = written.checked_add_signed(by)?;
    let kept = line.start + written.min(wanted);
    let spaces = FileSpan::new(file, Span::new(kept, line.start + written));
    let edit = replace(spaces, " ".repeat(wanted.saturating_sub(written)));

    let is_evident = written % 2 == 1 && by.abs() == 1;
    let mut cost = match (written % 2, wanted % 2) {
        _ if is_evident => costs::SLIP - costs::EVIDENCE,
        (0, 1) => costs::SLIP + costs::ODD_COLUMN,
        _ => costs::SLIP,
    };
    if by.abs() > 2 {
        cost += costs::FURTHER_LINE;
    }
    // A comment or a condition is mostly written in the column of the line that it is about.
    let above = line
        .previous()
        .filter(|above| !above.is_literal() && !above.content().is_empty());
    match above.map(SourceLine::indent).filter(|&indent| indent > 0) {
        Some(indent) if indent == wanted => cost -= costs::HINT,
        Some(indent) if indent == written => cost += costs::HINT,
        _ => {}
    }

    let content = line.content_span();
    let key = Shape::read(line.content())
        .key
        .filter(|key| !key.of(line.content()).contains("{{"));
    let place = FileSpan::new(file, key.map_or(content, |key| key.shifted(content.start)));
    let key = key.map(|key| key.of(line.content()).to_owned());
    let candidate = Candidate::new(
        Mistake::Shift {
            key,
            by,
            parent,
            further_lines: 0,
        },
        place,
        vec![edit],
        cost,
    );
    Some(candidate.with_support(Support::evident_if(is_evident)))
}

fn origin_of<'a>(scene: &Scene<'a>, index: usize) -> Option<Origin<'a>> {
    let line = scene.lines[index];
    if !line.has_data() {
        return None;
    }
    let content_start = line.content_span().start;
    let source_line = |place: FileSpan| SourceLine::at(scene.draft.text(place.file), place.start);
    for piece in scene.document.pieces_in(Span::new(line.start, content_start + 1)) {
        if let Source::Copied { role, span, .. } = piece.source()
            && role != Role::Key
            && source_line(span).start == span.start
        {
            return Some(Origin {
                file: span.file,
                line: source_line(span),
                is_copied: true,
            });
        }
    }

    let body = scene.document.byte_at(content_start + Shape::read(line.content).body)?;
    let Source::Copied { role, span, whole } = body.source() else {
        return None;
    };
    let source = source_line(span);
    let source_body = source.content_span().start + Shape::read(source.content()).body;
    // The indentation of a block of text in a values file is not printed, but for what goes beyond that of the block.
    let is_block_text = role == Role::Scalar && whole.start < source.start;
    let is_line_start = source_body == span.start || source_body == whole.start;
    (is_line_start && role != Role::Constant).then_some(Origin {
        file: span.file,
        line: source,
        is_copied: is_block_text,
    })
}

/// The rendered lines that come from `origin`, as the one at `index` does. A `range` makes several.
fn copies_of<'a>(scene: &Scene<'a>, origin: Origin, index: usize) -> Vec<Line<'a>> {
    let indent = scene.lines[index].indent.len();
    let start_of = |line: Line<'a>| line.content.as_bytes().first();
    let alike = |other: &usize| {
        let line = scene.lines[*other];
        *other == index || (line.indent.len() == indent && start_of(line) == start_of(scene.lines[index]))
    };
    let is_copy = |other: &usize| {
        origin_of(scene, *other).is_some_and(|it| it.file == origin.file && it.line.start == origin.line.start)
    };
    let copies = (0..scene.lines.len()).filter(alike).filter(is_copy);
    copies.map(|other| scene.lines[other]).collect()
}

/// Adds or removes spaces at `start`. `None` if there are too few to remove.
pub(super) fn shifted(text: &str, start: usize, by: isize) -> Option<Edit> {
    let count = by.unsigned_abs();
    if by > 0 {
        return Some(Edit::insert(start, " ".repeat(count)));
    }
    let removed = Span::new(start, start + count);
    let is_blank = text.get(removed.range())?.bytes().all(|byte| byte == b' ');
    is_blank.then(|| Edit::delete(removed))
}
