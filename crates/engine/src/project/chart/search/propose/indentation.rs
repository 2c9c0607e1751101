//! Candidates for how an action lays out what it prints: `indent`, `nindent` and the markers that trim white space.

use manifix_diagnostic::{Edit, FileSpan, Place, Span};
use manifix_helm::template::syntax::{Keyword, Tag};
use manifix_helm::template::{Role, Source};
use manifix_yaml::outline::{Form, Shape};

use super::super::candidate::{Candidate, Mistake, Support, replace};
use super::super::costs::{self, Cost};
use super::lines::shifted;
use super::prints::{Indent, Print};
use super::{Scene, suspects};
use crate::project::chart::source_line::SourceLine;

pub(super) fn candidates(scene: &Scene, print: &Print) -> Vec<Candidate> {
    let mut candidates = trims_before_action(scene, print);
    match print.indent {
        Some(indent) => {
            candidates.extend(other_widths(scene, print, indent));
            candidates.extend(other_starts(scene, print, indent));
        }
        None => candidates.extend(missing_indents(scene, print)),
    }
    for candidate in &mut candidates {
        candidate.printer = print.caller;
    }
    candidates
}

/// The index of the first line with text that `print` printed.
fn first_line(scene: &Scene, print: &Print) -> usize {
    let stretch = print.stretches[0];
    scene.line_at(stretch.end - stretch.of(scene.document.text).trim_start().len())
}

fn other_widths(scene: &Scene, print: &Print, indent: Indent) -> Vec<Candidate> {
    let Some(written) = indent.width else { return Vec::new() };
    let mut shifts = suspects::shifts(&scene.lines, first_line(scene, print));
    shifts.extend([-4, 4]);
    let by_source = widths_by_source(print).into_iter();
    shifts.extend(by_source.map(|width| width as isize - written as isize));
    shifts.sort();
    shifts.dedup();
    let others = shifts.into_iter().filter(|&by| by != 0);
    others.filter_map(|by| other_width(scene, print, by)).collect()
}

pub(super) fn other_width(scene: &Scene, print: &Print, by: isize) -> Option<Candidate> {
    let indent = print.indent?;
    let written = indent.width?;
    let wanted = written.checked_add_signed(by)?;
    let text = scene.document.text;

    let mut starts: Vec<usize> = print.later_lines(text).collect();
    if !indent.breaks_line() {
        // A `trim` after the `indent` takes the padding of the first line away again.
        let is_padded = |stretch: &&Span| written == 0 || stretch.of(text).starts_with(' ');
        starts.extend(print.stretches.iter().filter(is_padded).map(|stretch| stretch.start));
    }
    let preview = starts
        .into_iter()
        .filter_map(|start| shifted(text, start, by))
        .collect();

    let first = first_line(scene, print);
    let new_indent = scene.lines[first].indent.len().saturating_add_signed(by);
    let mistake = Mistake::Width {
        function: indent.function,
        written,
        wanted,
        parent: suspects::parent_key(&scene.lines, first, new_indent),
    };
    let is_lined_up = |width| width > 0 && print.column() == Some(width);
    let against = if is_lined_up(written) {
        costs::AGAINST_EVIDENCE
    } else {
        0
    };
    let far = if by.abs() > 4 { costs::FURTHER_LINE } else { 0 };
    let edit = print.replace(indent.command.arguments()[0].span, wanted.to_string());
    let place = print.place.with_span(indent.command.span);
    let candidate = Candidate::new(mistake, place, vec![edit], cost_of_width(print, wanted) + against + far);
    Some(
        candidate
            .with_support(Support::evident_if(is_lined_up(wanted)))
            .with_preview(preview),
    )
}

/// Authors mostly write an action in the column where its text is to start.
fn cost_of_width(print: &Print, width: usize) -> Cost {
    if width > 0 && print.column() == Some(width) {
        costs::SLIP - costs::EVIDENCE
    } else if width % 2 == 1 {
        costs::SLIP + costs::ODD_COLUMN
    } else {
        costs::SLIP
    }
}

/// The widths that the lines around the action suggest.
pub(super) fn widths_by_source(print: &Print) -> Vec<usize> {
    let mut widths = Vec::from_iter(
        print
            .column()
            .filter(|&column| column > 0)
            .map(|column| column + print.margin),
    );
    let mut upwards = std::iter::once(print.line).chain(print.line.above());
    if let Some(above) = upwards.find(|line| line.is_literal()) {
        let shape = Shape::read(above.content());
        let key_column = above.indent() + shape.body;
        let is_parent = matches!(shape.form, Form::Absent | Form::BlockScalar) || above.start == print.line.start;
        if is_parent {
            widths.push(key_column + 2);
        }
        widths.extend([key_column, above.indent()]);
        widths.extend(above.indent().checked_sub(2).filter(|_| !is_parent));
    }
    let below = print.line.below().find(|line| line.is_literal());
    widths.extend(below.map(SourceLine::indent));

    let mut distinct = Vec::new();
    for width in widths.into_iter().filter_map(|width| width.checked_sub(print.margin)) {
        if !distinct.contains(&width) {
            distinct.push(width);
        }
    }
    distinct
}

/// For an `indent` that does not stand at the start of a line, and for spaces before an `nindent` in a block of text.
fn other_starts(scene: &Scene, print: &Print, indent: Indent) -> Option<Candidate> {
    let width = indent.width?;
    let before = scene.text_before(print.stretches[0].start);
    let is_after_text = !before.trim().is_empty();
    let is_after_spaces = !is_after_text && print.column().is_some_and(|column| column > 0);
    let is_trimmed = print.action.tag.left_trim.is_some();

    let mut edits = Vec::new();
    if !indent.breaks_line() {
        edits.push(print.replace(indent.command.operands[0].span, "nindent"));
    }
    let mut preview = Vec::new();
    let mistake = if is_after_spaces && !is_trimmed {
        edits.push(print.trim_left(scene.draft));
        let own_spaces = print.column().unwrap_or_default();
        let starts = print
            .stretches
            .iter()
            .filter_map(|stretch| stretch.start.checked_sub(own_spaces));
        preview.extend(starts.filter_map(|start| shifted(scene.document.text, start, -(own_spaces as isize))));
        Mistake::IndentedTwice { width }
    } else if !indent.breaks_line() && (is_after_text || is_trimmed) {
        let line_break = format!("\n{}", " ".repeat(print.outer_padding));
        preview.extend(
            print
                .stretches
                .iter()
                .map(|stretch| Edit::insert(stretch.start, &line_break)),
        );
        Mistake::IndentInMidLine { width }
    } else {
        return None;
    };
    let place = print.place.with_span(indent.command.span);
    let (cost, support) = if indent.breaks_line() {
        (costs::SLIP, Support::Plausible)
    } else {
        (costs::SLIP - costs::EVIDENCE, Support::Evident)
    };
    let candidate = Candidate::new(mistake, place, edits, cost).with_support(support);
    // The rounds of a `range` may run into each other, so that their starts are not known.
    Some(if indent.breaks_line() || is_after_spaces {
        candidate.with_preview(preview)
    } else {
        candidate
    })
}

fn missing_indents(scene: &Scene, print: &Print) -> Vec<Candidate> {
    let text = scene.document.text;
    let has_lines = print
        .stretches
        .iter()
        .any(|stretch| stretch.of(text).trim_end().contains('\n'));
    let is_on_own_line = print.column().is_some() && !print.opens_helper;
    let is_entry = print.stretches[0].of(text).contains([':', '-']);
    if !has_lines && !is_on_own_line && (print.opens_helper || !is_entry) {
        return Vec::new();
    }
    let mut widths = widths_by_source(print);
    if is_on_own_line && !widths.contains(&0) {
        widths.push(0);
    }
    let candidates = widths
        .into_iter()
        .filter_map(|width| missing_indent(scene, print, width));
    candidates.collect()
}

fn missing_indent(scene: &Scene, print: &Print, width: usize) -> Option<Candidate> {
    let text = scene.document.text;
    let is_trimmed = print.action.tag.left_trim.is_some();
    let own_spaces = print.column().filter(|_| !is_trimmed);
    let starts_line = own_spaces == Some(0) && scene.text_before(print.stretches[0].start).trim().is_empty();
    let function = if starts_line { "indent" } else { "nindent" };

    let mut edits = vec![print.insert(print.action.pipeline?.span.end, format!(" | {function} {width}"))];
    if own_spaces.is_some_and(|spaces| spaces > 0) {
        edits.push(print.trim_left(scene.draft));
    }
    match print.action.keyword {
        None => {}
        // What `template` prints cannot be piped.
        Some(Keyword::Template) => {
            let start = print.place.start + scene.draft.text_at(print.place).find("template")?;
            edits.push(print.replace(Span::new(start, start + "template".len()), "include"));
        }
        Some(_) => return None,
    }

    let padding = " ".repeat(width);
    let first_line_start = if starts_line {
        padding.clone()
    } else {
        format!("\n{}{padding}", " ".repeat(print.outer_padding))
    };
    let mut preview: Vec<Edit> = print
        .later_lines(text)
        .map(|start| Edit::insert(start, &padding))
        .collect();
    preview.extend(
        print
            .stretches
            .iter()
            .map(|stretch| Edit::insert(stretch.start, &first_line_start)),
    );

    let is_evident = width > 0 && print.column() == Some(width);
    let cost = cost_of_width(print, width) + costs::HINT;
    let candidate = Candidate::new(Mistake::MissingIndent { width }, print.place, edits, cost);
    let candidate = candidate.with_support(Support::evident_if(is_evident));
    // The rounds of a `range` run into each other, which the preview cannot part. So the likeliest width is rendered.
    let is_in_range = print
        .line
        .previous()
        .is_some_and(|line| line.content().contains("range "));
    Some(if is_in_range && is_evident {
        candidate
    } else {
        candidate.with_preview(preview)
    })
}

/// For an action whose text is joined to what stands before it.
fn trims_before_action(scene: &Scene, print: &Print) -> Vec<Candidate> {
    let stretch = print.stretches[0];
    let is_joined = !scene.text_before(stretch.start).trim().is_empty();
    if !is_joined || print.opens_helper || stretch.of(scene.document.text).starts_with('\n') {
        return Vec::new();
    }
    let starts: Vec<usize> = print.stretches.iter().map(|stretch| stretch.start).collect();
    let joint = Joint {
        place: print.place,
        starts,
        outer_padding: print.outer_padding,
    };
    Vec::from_iter(untrimmed(scene, &joint, Some(print.action.tag)))
}

/// For literal text on the line at `index` that has lost the white space before it to a `-}}`.
pub(super) fn trims_before_text(scene: &Scene, index: usize) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for piece in scene.document.pieces_in(scene.lines[index].content_span()) {
        let Source::Copied {
            role: Role::Literal,
            span: place,
            ..
        } = piece.source()
        else {
            continue;
        };
        let before = scene.draft.text(place.file).get(..place.start).unwrap_or_default();
        if !before.trim_ascii_end().ends_with("-}}") {
            continue;
        }
        let start = scene.document.span_of(piece).start;
        let is_around = |print: &&Print| print.stretches.iter().any(|it| it.range().contains(&start));
        // What stands before the start of a helper's text is up to its caller.
        let opens = |stretch: &Span| {
            stretch.range().contains(&start)
                && scene.document.text.as_bytes()[stretch.start..start]
                    .trim_ascii()
                    .is_empty()
        };
        if scene.prints.iter().any(|print| print.stretches.iter().any(opens)) {
            continue;
        }
        let paddings = scene
            .prints
            .iter()
            .filter(is_around)
            .filter_map(|print| print.indent?.width);
        let joint = Joint {
            place,
            starts: vec![start],
            outer_padding: paddings.sum(),
        };
        candidates.extend(untrimmed(scene, &joint, None));
    }
    candidates
}

/// Text before which white space has been trimmed.
struct Joint {
    /// Where it starts in the source.
    place: FileSpan,
    /// Where it starts in the document, each time that it is printed.
    starts: Vec<usize>,
    outer_padding: usize,
}

/// Takes away the markers that trim the white space before `joint`. `own` is its tag, if it is an action.
fn untrimmed(scene: &Scene, joint: &Joint, own: Option<Tag>) -> Option<Candidate> {
    let before = scene.draft.text(joint.place.file).get(..joint.place.start)?;
    let end_of_previous = before.trim_ascii_end().len();
    let space = &before[end_of_previous..];
    let right_trim = before[..end_of_previous]
        .strip_suffix("-}}")
        .map(|rest| Span::new(rest.len(), rest.len() + 1));
    let left_trim = own.and_then(|tag| tag.left_trim);
    let (dash, marker) = match (left_trim, right_trim) {
        _ if space.is_empty() => return None,
        (_, Some(dash)) => (dash, "-}}"),
        (Some(dash), None) => (dash, "{{-"),
        (None, None) => return None,
    };

    let dashes = left_trim.into_iter().chain(right_trim);
    let edits = dashes.map(|dash| replace(joint.place.with_span(dash), "")).collect();
    let restored = space.replace('\n', &format!("\n{}", " ".repeat(joint.outer_padding)));
    let preview = joint
        .starts
        .iter()
        .map(|&start| Edit::insert(start, &restored))
        .collect();
    let marker_start = if marker == "-}}" {
        dash.start
    } else {
        dash.start - "{{".len()
    };
    let place = joint
        .place
        .with_span(Span::new(marker_start, marker_start + marker.len()));
    // For an action on a line of its own, a missing `nindent` is the likelier cause, and does the same.
    let is_literal = own.is_none();
    let cost = if is_literal {
        costs::SLIP - costs::EVIDENCE
    } else {
        costs::SLIP
    };
    let candidate = Candidate::new(Mistake::Trim { marker }, place, edits, cost);
    Some(candidate.with_preview(preview))
}
