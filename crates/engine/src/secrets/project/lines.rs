//! Reads YAML line by line, each with the key that it stands under, so that broken text is read too.

use manifix_diagnostic::Span;
use manifix_yaml::outline::{self, Form, Shape};

/// Stands for each byte of a template's actions.
pub(super) const MASK: char = '\u{1}';

pub(super) struct Line<'a> {
    pub(super) key: Option<&'a str>,
    /// The index of the line whose key it stands under.
    pub(super) parent: Option<usize>,
    /// All of it but its indentation and its dashes.
    pub(super) body: Span,
    pub(super) value: Span,
    pub(super) form: Form,
    pub(super) is_item: bool,
}

/// A key that later lines may stand under.
struct OpenKey {
    column: usize,
    line: usize,
}

/// A comment counts as a line if it seems to be one that was switched off.
pub(super) fn read(text: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = Vec::new();
    let mut open: Vec<OpenKey> = Vec::new();
    // Inside a block scalar, the column of its key or dash.
    let mut block_owner = None;
    for written in outline::lines(text).filter(|line| !line.content.is_empty()) {
        let indent = written.indent.len();
        let content = written.content_span();
        let innermost = open.last().map(|key| key.line);

        let is_action = written.content.chars().all(|c| c == MASK || c == ' ');
        if is_action || block_owner.is_some_and(|column| indent > column) {
            lines.push(Line::of_text(content, innermost));
            continue;
        }
        block_owner = None;
        if written.content.starts_with('#') {
            let code = written.content.trim_start_matches(['#', ' ']);
            let parent = open.iter().rfind(|key| key.column <= indent).map(|key| key.line);
            let line = Line::new(text, Span::new(content.end - code.len(), content.end), parent);
            let is_prose = line.value.of(text).contains(' ') || (line.key.is_none() && !line.is_item);
            if !is_prose {
                lines.push(line);
            }
            continue;
        }

        let mut line = Line::new(text, content, None);
        let column = indent + (line.body.start - content.start);
        if line.key.is_some() {
            open.truncate(open.partition_point(|key| key.column < column));
        } else if line.is_item {
            open.truncate(open.partition_point(|key| key.column <= indent));
        }
        line.parent = open.last().map(|key| key.line);
        if line.key.is_some() {
            let line = lines.len();
            open.push(OpenKey { column, line });
        }
        if line.form == Form::BlockScalar {
            block_owner = Some(if line.key.is_some() { column } else { indent });
        }
        lines.push(line);
    }
    lines
}

impl<'a> Line<'a> {
    fn new(text: &'a str, content: Span, parent: Option<usize>) -> Self {
        let shape = Shape::read(content.of(text));
        let mut value = shape.value.shifted(content.start);
        // What looks like a comment may be the rest of an unclosed string.
        if shape.form == Form::Broken {
            value.end = content.end;
        }
        Self {
            key: shape
                .key
                .map(|key| key.shifted(content.start).of(text).trim_matches([MASK, ' '])),
            parent,
            body: Span::new(content.start + shape.body, content.end),
            value,
            form: shape.form,
            is_item: !shape.dashes.is_empty(),
        }
    }

    fn of_text(content: Span, parent: Option<usize>) -> Self {
        Self {
            key: None,
            parent,
            body: content,
            value: content,
            form: Form::Plain,
            is_item: false,
        }
    }

    /// The scalars of its value that tell something, without their quotes.
    pub(super) fn scalars(&self, text: &str) -> Vec<Span> {
        let value = self.value.of(text);
        let is_in_flow = value.starts_with(['{', '[', '}', ']']) || (value.starts_with('"') && value.ends_with("\","));
        let mut scalars = match self.form {
            Form::Absent | Form::Alias | Form::BlockScalar => Vec::new(),
            Form::FlowMap | Form::FlowList => flow_scalars(text, self.value),
            Form::Broken if is_in_flow => flow_scalars(text, self.value),
            Form::Plain | Form::Quoted | Form::Broken => vec![self.value],
        };
        scalars.retain(|scalar| !["true", "false", "null", "~", "---"].contains(&scalar.of(text)));
        for scalar in &mut scalars {
            *scalar = without_quotes(text, *scalar);
        }
        scalars.retain(|scalar| !scalar.is_empty());
        scalars
    }
}

/// The keys from the line at `index` up to the root.
pub(super) fn keys_upward<'a>(lines: &[Line<'a>], index: usize) -> impl Iterator<Item = &'a str> {
    let ancestry = std::iter::successors(Some(index), |&index| lines[index].parent);
    ancestry.filter_map(|index| lines[index].key)
}

/// The values in a flow collection, without its keys.
fn flow_scalars(text: &str, within: Span) -> Vec<Span> {
    let text = &text[..within.end];
    let mut scalars = Vec::new();
    let mut start = within.start;
    while let Some(distance) = text[start..].find(|c| !"{}[],: \t".contains(c)) {
        start += distance;
        let rest = &text[start..];
        let end = if rest.starts_with(['"', '\'']) {
            outline::quoted_end(text, start).unwrap_or(text.len())
        } else {
            let until_bracket = rest.split([',', '{', '}', '[', ']']).next().unwrap_or(rest);
            start
                + until_bracket
                    .split(": ")
                    .next()
                    .unwrap_or(rest)
                    .trim_end()
                    .len()
                    .max(first_length(rest))
        };
        if !text[end..].trim_start().starts_with(':') {
            scalars.push(Span::new(start, end));
        }
        start = end;
    }
    scalars
}

fn first_length(text: &str) -> usize {
    text.chars().next().map_or(0, char::len_utf8)
}

pub(super) fn without_quotes(text: &str, scalar: Span) -> Span {
    let written = scalar.of(text);
    let is_quoted_by = |quote: char| written.len() >= 2 && written.starts_with(quote) && written.ends_with(quote);
    if is_quoted_by('"') || is_quoted_by('\'') {
        Span::new(scalar.start + 1, scalar.end - 1)
    } else {
        scalar
    }
}
