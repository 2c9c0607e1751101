//! Finds how the value on a line is written, and where it ends.

use crate::MAX_DEPTH;

/// How a line's value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// There is no value on this line.
    Absent,
    Plain,
    Quoted,
    Alias,
    FlowMap,
    FlowList,
    /// The `|` or `>` that opens a block scalar.
    BlockScalar,
    /// It is not valid YAML, such as an unclosed quote. It is taken to end with its line.
    Broken,
}

/// The length and the form of the value that `text` starts with.
pub fn value(text: &str) -> (usize, Form) {
    let line = text.lines().next().unwrap_or_default();
    value_at(text, line, 0)
}

/// The end and the form of the value at `start` in `line`, which is the first line of `text`.
pub(super) fn value_at(text: &str, line: &str, start: usize) -> (usize, Form) {
    let line_end = end_before_comment(line, start);
    let (delimited_end, form) = match line.as_bytes()[start..line_end].first() {
        Some(b'"' | b'\'') => (quoted_end(text, start), Form::Quoted),
        Some(b'{') => (flow_end(text, start), Form::FlowMap),
        Some(b'[') => (flow_end(text, start), Form::FlowList),
        _ => return (line_end, undelimited_form(line, start, line_end)),
    };
    match delimited_end {
        Some(end) if is_last_on_its_line(text, end) => (end, form),
        _ => (line_end, Form::Broken),
    }
}

/// The form of a value that starts with neither a quote nor a bracket.
fn undelimited_form(line: &str, start: usize, end: usize) -> Form {
    let written = &line[start..end];
    match written.as_bytes() {
        [] => Form::Absent,
        [b'|' | b'>', indicators @ ..] if indicators.iter().all(is_block_scalar_indicator) => Form::BlockScalar,
        [b'*', ..] if is_anchor_name(&written[1..]) => Form::Alias,
        [first, ..] if b"|>*&!%@`,]}".contains(first) => Form::Broken,
        _ => {
            let starts_list_item = is_indicator(line, start, b'-');
            let holds_key = (start..end).any(|offset| is_indicator(line, offset, b':'));
            if starts_list_item || holds_key {
                Form::Broken
            } else {
                Form::Plain
            }
        }
    }
}

/// Whether `byte` may follow `|` or `>`, to set the chomping or the indentation.
fn is_block_scalar_indicator(byte: &u8) -> bool {
    matches!(byte, b'+' | b'-' | b'1'..=b'9')
}

/// Whether at most a comment follows `end` on its line.
fn is_last_on_its_line(text: &str, end: usize) -> bool {
    let rest = text[end..].lines().next().unwrap_or_default().trim_ascii_start();
    rest.is_empty() || rest.starts_with('#')
}

/// The offset past the quote that closes the one at `open`.
pub fn quoted_end(text: &str, open: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let quote = bytes[open];
    let mut offset = open + 1;
    loop {
        let byte = *bytes.get(offset)?;
        let starts_escape = match quote {
            b'"' => byte == b'\\',
            b'\'' => byte == b'\'' && bytes.get(offset + 1) == Some(&b'\''),
            _ => false,
        };
        if starts_escape {
            offset += 2;
        } else if byte == quote {
            return Some(offset + 1);
        } else {
            offset += 1;
        }
    }
}

/// The offset past the bracket that closes the one at `open`.
fn flow_end(text: &str, open: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut offset = open;
    let mut depth = 0;
    // A quote opens a string only at the start of a value, and not in `it's`.
    let mut is_at_value_start = true;
    while depth <= MAX_DEPTH {
        let byte = *bytes.get(offset)?;
        match byte {
            b'"' | b'\'' if is_at_value_start => offset = quoted_end(text, offset)? - 1,
            b'#' if bytes[offset - 1].is_ascii_whitespace() => offset += text[offset..].find('\n')?,
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth == 1 => return Some(offset + 1),
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        if !byte.is_ascii_whitespace() && byte != b'#' {
            is_at_value_start = matches!(byte, b'[' | b'{' | b',' | b':');
        }
        offset += 1;
    }
    None
}

/// Where the text from `start` ends, without a comment or trailing white space. It takes no notice of quotes.
pub(super) fn end_before_comment(line: &str, start: usize) -> usize {
    let mut rest = &line[start..];
    for (hash, _) in rest.match_indices('#') {
        if hash == 0 || rest.as_bytes()[hash - 1].is_ascii_whitespace() {
            rest = &rest[..hash];
            break;
        }
    }
    start + rest.trim_ascii_end().len()
}

/// Whether `indicator`, a dash or a colon, is at `offset` with white space or nothing after it.
pub(super) fn is_indicator(line: &str, offset: usize, indicator: u8) -> bool {
    let bytes = line.as_bytes();
    bytes.get(offset) == Some(&indicator) && bytes.get(offset + 1).is_none_or(u8::is_ascii_whitespace)
}

pub(super) fn is_anchor_name(name: &str) -> bool {
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    !name.is_empty() && name.bytes().all(is_name_byte)
}
