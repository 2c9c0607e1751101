//! Tells an error that only shows a value which the chart leaves for its user to set, such as `image: ""`.

use manifix_check::{Cause, Finding};
use manifix_diagnostic::{FileSpan, Place, Span};
use manifix_helm::template::{Data, Role, Segment, Source, Value, ValuePath};
use manifix_helm::{Problem, Rendering};
use manifix_yaml::outline::{self, Line, Shape};

use super::document::DocumentView;
use super::draft::Draft;
use super::source_line::SourceLine;

/// How far helpers that include helpers are followed.
const MAX_HELPER_DEPTH: usize = 3;

/// Whether the values have `path` with nothing in it, or show it in a comment, or a missing dependency may have it.
pub(super) fn is_left_blank(draft: &Draft, rendering: &Rendering, path: &ValuePath) -> bool {
    if let Some(value) = rendering.values.at(path) {
        return is_empty(&value);
    }
    let (Some(Segment::Key(first)), Some(Segment::Key(last))) = (path.0.first(), path.0.last()) else {
        return false;
    };
    let is_missing_chart =
        |problem: &Problem| matches!(problem, Problem::MissingDependency { name, .. } if name == first);
    if rendering.faults.iter().any(|fault| is_missing_chart(&fault.problem)) {
        return true;
    }
    rendering.values_files.iter().any(|values| {
        let Some(inner) = path.0.strip_prefix(&values.path.0[..]) else {
            return false;
        };
        // Helm drops a null, so only the file itself still has it.
        let is_null = values.values.at(&ValuePath(inner.to_vec())).is_some();
        is_null
            || draft
                .text(values.file)
                .lines()
                .any(|line| shows_key_in_comment(line, last))
    })
}

fn is_empty(value: &Value) -> bool {
    matches!(value.data, Data::Nil | Data::Str(_) | Data::List(_) | Data::Map(_)) && !value.is_true()
}

fn shows_key_in_comment(line: &str, key: &str) -> bool {
    let comment = line.trim_start().strip_prefix('#').unwrap_or_default();
    let after_key = comment.trim_start_matches(['#', ' ']).strip_prefix(key);
    after_key.is_some_and(|rest| rest.starts_with(':'))
}

/// A value that is not set, and where it is written or read.
pub(super) struct Blank {
    pub(super) name: String,
    pub(super) place: FileSpan,
}

/// The value for want of which `finding` is there.
pub(super) fn blank_behind(draft: &Draft, document: DocumentView, finding: &Finding) -> Option<Blank> {
    let missing_key = match &finding.cause {
        Cause::UnknownField { .. } | Cause::OutdatedVersion { .. } => return None,
        Cause::MissingField { path, .. } => path.rsplit('.').next(),
        _ => None,
    };
    let lines: Vec<Line> = outline::lines(document.text).filter(Line::has_data).collect();
    let at = lines.partition_point(|line| line.end <= finding.span.start);
    let finder = Finder { draft, document, lines };
    if let Some(blank) = finder.printed_on(at) {
        return Some(blank);
    }
    if matches!(finding.cause, Cause::Syntax | Cause::WrongType { .. }) {
        return None;
    }

    let block = finder.block_of(at);
    for index in block.clone() {
        let line = finder.lines[index];
        let key = Shape::read(line.content).key.map(|key| key.of(line.content));
        let is_relevant = index == at || missing_key.is_none() || key == missing_key;
        if is_relevant && finder.has_no_value(index) {
            let blank = finder
                .written_on(index)
                .or_else(|| finder.read_in(finder.source_of(index..index + 1)?));
            if blank.is_some() {
                return blank;
            }
        }
    }
    // The template prints the key only if a value is set.
    let source = finder.source_of(block)?;
    let key = format!("{}:", missing_key?);
    let key_start = source.start + draft.text_at(source).find(&key)?;
    let key_line = SourceLine::at(draft.text(source.file), key_start);
    let condition = key_line.previous().unwrap_or(key_line);
    finder.read_in(source.with_span(Span::new(condition.start, key_line.end)))
}

struct Finder<'a> {
    draft: &'a Draft<'a>,
    document: DocumentView<'a>,
    lines: Vec<Line<'a>>,
}

impl Finder<'_> {
    /// The line at `index`, and those of the entry or the item that it starts.
    fn block_of(&self, index: usize) -> std::ops::Range<usize> {
        let Some(first) = self.lines.get(index) else {
            return index..index;
        };
        let starts_item = first.content.starts_with('-');
        let is_inside = |line: &&Line| {
            let is_own_item = !starts_item && line.indent.len() == first.indent.len() && line.content.starts_with('-');
            line.indent.len() > first.indent.len() || is_own_item
        };
        index..index + 1 + self.lines[index + 1..].iter().take_while(is_inside).count()
    }

    fn has_no_value(&self, index: usize) -> bool {
        let content = self.lines[index].content;
        let shape = Shape::read(content);
        let column = self.lines[index].indent.len() + shape.owner_column();
        let has_children = self.lines.get(index + 1).is_some_and(|next| {
            next.indent.len() > column || (next.indent.len() == column && next.content.starts_with('-'))
        });
        match shape.value.of(content) {
            "" if has_children => matches!(self.lines[index + 1].content, "[]" | "{}" | "null"),
            value => matches!(value, "" | "\"\"" | "''" | "null" | "[]" | "{}"),
        }
    }

    /// A key that is printed from the values with nothing in it.
    fn written_on(&self, index: usize) -> Option<Blank> {
        let mut pieces = self.document.pieces_in(self.lines[index].content_span());
        let place = pieces.find_map(|piece| self.document.value_of(piece))?;
        let name = self.draft.text_at(place).to_owned();
        Some(Blank { name, place })
    }

    /// A blank value that the line's own actions print, with no default to take its place.
    fn printed_on(&self, index: usize) -> Option<Blank> {
        let start = self.literal_start(index)?;
        let line = SourceLine::at(self.draft.text(start.file), start.start);
        let has_fallback = ["default ", "include ", "template ", "if ", "with "]
            .iter()
            .any(|word| line.text().contains(word));
        if has_fallback && !self.lacks_a_part(index) {
            return None;
        }
        self.read_in(start.with_span(line.content_span()))
    }

    /// Whether the line's value looks as `repo:tag` or `a-b` does when one of its parts is empty.
    fn lacks_a_part(&self, index: usize) -> bool {
        let content = self.lines[index].content;
        let value = Shape::read(content).value.of(content).trim_matches(['"', '\'']);
        let separators = [':', '-', '.', '/'];
        self.has_no_value(index) || value.starts_with(separators) || value.ends_with(separators)
    }

    /// Where the first text of the line is that a template has literally.
    fn literal_start(&self, index: usize) -> Option<FileSpan> {
        let mut pieces = self.document.pieces_in(self.lines.get(index)?.content_span());
        pieces.find_map(|piece| match piece.source() {
            Source::Copied {
                role: Role::Literal,
                span,
                ..
            } => Some(span),
            _ => None,
        })
    }

    /// The template's text for these lines, with the actions after them that printed nothing.
    fn source_of(&self, lines: std::ops::Range<usize>) -> Option<FileSpan> {
        let start = self.literal_start(lines.start)?;
        let later = (lines.end..self.lines.len()).filter_map(|index| self.literal_start(index));
        let mut in_same_file = later.filter(|next| next.file == start.file && next.start > start.start);
        let end = in_same_file
            .next()
            .map_or(self.draft.text(start.file).len(), |next| next.start);
        Some(start.with_span(Span::new(start.start, end.max(start.start))))
    }

    /// A blank value that is read in `source`, or in a helper that it names.
    fn read_in(&self, source: FileSpan) -> Option<Blank> {
        let rendering = self.document.rendering;
        let mut stretches = vec![source];
        for _ in 0..MAX_HELPER_DEPTH {
            let is_within = |place: FileSpan| {
                let mut in_file = stretches.iter().filter(|stretch| stretch.file == place.file);
                in_file.any(|stretch| stretch.span().contains(place.span()))
            };
            for read in rendering.reads() {
                if let Some(place) = read.span.filter(|&place| is_within(place))
                    && is_left_blank(self.draft, rendering, &read.path())
                {
                    let name = read.path().to_string();
                    return Some(Blank { name, place });
                }
            }
            let is_named = |name: &str| {
                let quoted = format!("\"{name}\"");
                stretches
                    .iter()
                    .any(|&stretch| self.draft.text_at(stretch).contains(&quoted))
            };
            let named = rendering
                .helpers
                .iter()
                .filter(|it| it.is_in_force && is_named(&it.name));
            stretches = named.filter_map(|helper| helper.span).collect();
        }
        None
    }
}
