//! Finds the dashes, the key and the value of one line.

use manifix_diagnostic::Span;

use super::value::{Form, end_before_comment, is_anchor_name, is_indicator, quoted_end, value_at};

/// The parts of a line such as `- name: web`. Offsets count from the start of its content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Where each dash is that starts a list item.
    pub dashes: Vec<usize>,
    /// Where the text after the dashes starts.
    pub body: usize,
    /// Without its quotes.
    pub key: Option<Span>,
    /// Without its anchor or tag. A quoted or bracketed value may run on over later lines.
    pub value: Span,
    pub form: Form,
}

impl Shape {
    /// Reads the line whose content `text` starts with.
    pub fn read(text: &str) -> Self {
        let line = text.lines().next().unwrap_or_default();

        let mut dashes = Vec::new();
        let mut body = 0;
        while is_indicator(line, body, b'-') {
            dashes.push(body);
            body = skip_blanks(line, body + 1);
        }

        let mut value_start = skip_properties(line, body);
        let key = key_at(line, value_start);
        if let Some(key) = &key {
            value_start = skip_properties(line, skip_blanks(line, key.colon + 1));
        }

        let (value_end, form) = value_at(text, line, value_start);
        Self {
            dashes,
            body,
            key: key.map(|key| key.name),
            value: Span::new(value_start, value_end),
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

struct Key {
    /// Without its quotes.
    name: Span,
    colon: usize,
}

fn key_at(line: &str, start: usize) -> Option<Key> {
    match line.as_bytes().get(start)? {
        b'"' | b'\'' => {
            let end = quoted_end(line, start)?;
            let name = Span::new(start + 1, end - 1);
            let colon = skip_blanks(line, end);
            is_indicator(line, colon, b':').then_some(Key { name, colon })
        }
        // No plain scalar starts with one of these.
        b'[' | b'{' | b'#' | b'|' | b'>' | b'*' | b'&' | b'!' | b'%' | b'@' | b'`' => None,
        _ => {
            let line_end = end_before_comment(line, start);
            let colon = (start + 1..line_end).find(|&offset| is_indicator(line, offset, b':'))?;
            let name_length = line[start..colon].trim_ascii_end().len();
            Some(Key {
                name: Span::new(start, start + name_length),
                colon,
            })
        }
    }
}

fn skip_blanks(line: &str, offset: usize) -> usize {
    line.len() - line[offset..].trim_ascii_start().len()
}

/// Skips a node's properties: its anchor and its tag.
fn skip_properties(line: &str, mut offset: usize) -> usize {
    loop {
        let word = line[offset..].split([' ', '\t']).next().unwrap_or_default();
        if !is_property(word) {
            return offset;
        }
        offset = skip_blanks(line, offset + word.len());
    }
}

/// Whether `word` is like `&anchor`, `!tag` or `!!tag`.
fn is_property(word: &str) -> bool {
    let Some(name) = word.strip_prefix(['&', '!']) else {
        return false;
    };
    is_anchor_name(name.trim_start_matches('!'))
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
        assert_shape("\"a: b\": &x |-", 0, Some("a: b"), "|-", Form::BlockScalar);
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
