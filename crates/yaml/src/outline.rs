//! A text as lines, each read by itself. It never fails, so it serves where the parser gives up.

use manifix_diagnostic::Span;

use crate::MAX_DEPTH;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub start: usize,
    /// Whatever blank characters come first, the ones that YAML does not take for indentation included.
    pub indent: &'a str,
    /// The rest, without trailing ASCII white space.
    pub content: &'a str,
    /// Where the next line starts.
    pub end: usize,
}

impl Line<'_> {
    pub fn content_span(&self) -> Span {
        let start = self.start + self.indent.len();
        Span::new(start, start + self.content.len())
    }

    /// Whether it is more than a blank line or a comment.
    pub fn has_data(&self) -> bool {
        !self.content.is_empty() && !self.content.starts_with('#')
    }
}

pub fn is_zero_width(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}')
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.split_inclusive('\n').scan(0, |offset, whole| {
        let line = whole.trim_end_matches(['\n', '\r']);
        let rest = line.trim_start_matches(|c: char| c.is_whitespace() || is_zero_width(c));
        let start = std::mem::replace(offset, *offset + whole.len());
        Some(Line {
            start,
            indent: &line[..line.len() - rest.len()],
            content: rest.trim_ascii_end(),
            end: *offset,
        })
    })
}

/// The lines that hold data, without those that are the text of a block scalar.
pub fn structural_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut block_key_column = None;
    let mut structural = Vec::new();
    for line in lines(text).filter(Line::has_data) {
        if block_key_column.is_some_and(|column| line.indent.len() > column) {
            continue;
        }
        let shape = Shape::read(line.content);
        block_key_column = (shape.form == Form::Bar).then(|| line.indent.len() + shape.owner_column());
        structural.push(line);
    }
    structural.into_iter()
}

/// How a line's value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Not on this line.
    Absent,
    Plain,
    Quoted,
    Alias,
    FlowMap,
    FlowList,
    /// The `|` or `>` that opens a block scalar.
    Bar,
    /// No YAML value reads like this.
    Broken,
}

/// The parts of a line. Offsets count from the start of its content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub dashes: Vec<usize>,
    /// Where the text after the dashes starts.
    pub body: usize,
    /// Without its quotes.
    pub key: Option<Span>,
    /// A quoted or bracketed value may run on over later lines.
    pub value: Span,
    pub form: Form,
}

impl Shape {
    /// Reads the line whose content `text` starts with.
    pub fn read(text: &str) -> Self {
        let line = text.lines().next().unwrap_or_default();
        let (mut dashes, mut at) = (Vec::new(), 0);
        while is_indicator(line, at, b'-') {
            dashes.push(at);
            at = skip_blanks(line, at + 1);
        }
        let body = at;
        at = skip_properties(line, at);
        let key = key(line, at).map(|(name, after_colon)| {
            at = skip_properties(line, skip_blanks(line, after_colon));
            name
        });
        let (end, form) = value_at(text, line, at);
        Self {
            dashes,
            body,
            key,
            value: Span::new(at, end),
            form,
        }
    }

    /// Where the key or dash stands that the value belongs to. A block scalar is indented from there.
    pub fn owner_column(&self) -> usize {
        match self.dashes.last() {
            Some(&dash) if self.key.is_none() => dash,
            _ => self.body,
        }
    }
}

/// Where a line's comment starts, or the line ends, looking from `from` and taking no notice of quotes.
fn before_comment(line: &str, from: usize) -> usize {
    let is_comment = |&at: &usize| at == from || line.as_bytes()[at - 1].is_ascii_whitespace();
    let end = line[from..]
        .match_indices('#')
        .map(|(at, _)| from + at)
        .find(is_comment)
        .unwrap_or(line.len());
    from + line[from..end].trim_ascii_end().len()
}

fn is_indicator(line: &str, at: usize, indicator: u8) -> bool {
    let bytes = line.as_bytes();
    bytes.get(at) == Some(&indicator) && bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace)
}

fn skip_blanks(line: &str, at: usize) -> usize {
    line.len() - line[at..].trim_ascii_start().len()
}

fn is_anchor_name(name: &str) -> bool {
    !name.is_empty()
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
}

fn skip_properties(line: &str, mut at: usize) -> usize {
    loop {
        let word = line[at..].split([' ', '\t']).next().unwrap_or_default();
        if !word
            .strip_prefix(['&', '!'])
            .is_some_and(|name| is_anchor_name(name.trim_start_matches('!')))
        {
            return at;
        }
        at = skip_blanks(line, at + word.len());
    }
}

/// The key at `at`, and where its colon ends.
fn key(line: &str, at: usize) -> Option<(Span, usize)> {
    match line.as_bytes().get(at)? {
        b'"' | b'\'' => {
            let end = quoted_end(line, at)?;
            let colon = skip_blanks(line, end);
            is_indicator(line, colon, b':').then(|| (Span::new(at + 1, end - 1), colon + 1))
        }
        b'[' | b'{' | b'#' | b'|' | b'>' | b'*' | b'&' | b'!' | b'%' | b'@' | b'`' => None,
        _ => {
            let colon = (at + 1..before_comment(line, at)).find(|&colon| is_indicator(line, colon, b':'))?;
            Some((Span::new(at, at + line[at..colon].trim_ascii_end().len()), colon + 1))
        }
    }
}

/// The length and the form of the value that `text` starts with.
pub fn value(text: &str) -> (usize, Form) {
    value_at(text, text.lines().next().unwrap_or_default(), 0)
}

fn value_at(text: &str, line: &str, at: usize) -> (usize, Form) {
    let end = before_comment(line, at);
    let written = &line[at..end];
    let closed = |closer: Option<usize>, form| {
        let ends_line = |&closer: &usize| {
            let rest = text[closer..].lines().next().unwrap_or_default().trim_ascii_start();
            rest.is_empty() || rest.starts_with('#')
        };
        closer
            .filter(ends_line)
            .map_or((end, Form::Broken), |closer| (closer, form))
    };
    let form = match written.as_bytes() {
        [] => Form::Absent,
        [b'"' | b'\'', ..] => return closed(quoted_end(text, at), Form::Quoted),
        [b'{', ..] => return closed(flow_end(text, at), Form::FlowMap),
        [b'[', ..] => return closed(flow_end(text, at), Form::FlowList),
        [b'|' | b'>', flags @ ..] if flags.iter().all(|flag| matches!(flag, b'+' | b'-' | b'1'..=b'9')) => Form::Bar,
        [b'*', ..] if is_anchor_name(&written[1..]) => Form::Alias,
        [
            b'|' | b'>' | b'*' | b'&' | b'!' | b'%' | b'@' | b'`' | b',' | b']' | b'}',
            ..,
        ] => Form::Broken,
        _ if is_indicator(line, at, b'-') || (at..end).any(|colon| is_indicator(line, colon, b':')) => Form::Broken,
        _ => Form::Plain,
    };
    (end, form)
}

/// The offset past the quote that closes the one at `open`.
pub fn quoted_end(text: &str, open: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = open + 1;
    loop {
        at += match (bytes[open], *bytes.get(at)?, bytes.get(at + 1)) {
            (b'"', b'\\', _) | (b'\'', b'\'', Some(b'\'')) => 2,
            (quote, byte, _) if byte == quote => return Some(at + 1),
            _ => 1,
        };
    }
}

fn flow_end(text: &str, open: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut at, mut depth, mut starts_value) = (open, 0, true);
    while depth <= MAX_DEPTH {
        let byte = *bytes.get(at)?;
        match byte {
            b'"' | b'\'' if starts_value => at = quoted_end(text, at)? - 1,
            b'#' if bytes[at - 1].is_ascii_whitespace() => at += text[at..].find('\n')?,
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth == 1 => return Some(at + 1),
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        if !byte.is_ascii_whitespace() && byte != b'#' {
            starts_value = matches!(byte, b'[' | b'{' | b',' | b':');
        }
        at += 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_shape(text: &str, dashes: usize, key: Option<&str>, value: &str, form: Form) {
        let shape = Shape::read(text);
        let parts = (
            shape.dashes.len(),
            shape.key.map(|key| key.of(text)),
            shape.value.of(text),
            shape.form,
        );
        assert_eq!(parts, (dashes, key, value, form));
    }

    #[test]
    fn reads_the_parts_of_a_line() {
        assert_shape(
            "- image: pg:17 # pinned\nname: db",
            1,
            Some("image"),
            "pg:17",
            Form::Plain,
        );
        assert_shape("\"a: b\": &x |-", 0, Some("a: b"), "|-", Form::Bar);
        assert_shape("- - http://a#b", 2, None, "http://a#b", Form::Plain);
        assert_shape("spec: # note", 0, Some("spec"), "", Form::Absent);
        assert_shape(
            "a: [it's, # ]\n  \"]\"]\nb: 1",
            0,
            Some("a"),
            "[it's, # ]\n  \"]\"]",
            Form::FlowList,
        );
    }

    #[test]
    fn a_value_that_is_not_yaml_ends_with_its_line() {
        assert_shape("a: \"x # c\nb: \"y\"", 0, Some("a"), "\"x", Form::Broken);
        assert_shape("a: */5 *", 0, Some("a"), "*/5 *", Form::Broken);
        assert_shape("a: b: c", 0, Some("a"), "b: c", Form::Broken);
    }
}
