//! Leads from a place in an expression to that in the YAML scalar or the Go marker that holds it.

use manifix_diagnostic::Span;
use manifix_yaml::Node;

/// An expression as it stands in a file, with its quotes or its block header.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    text: &'a str,
    /// The offset of `text` in its file.
    start: usize,
    /// What is underlined if a token cannot be found, as behind an alias.
    pub(super) fallback: Span,
}

impl<'a> Written<'a> {
    /// The part `span` of the text of a `file`.
    pub fn new(file: &'a str, span: Span) -> Self {
        Self {
            text: span.of(file),
            start: span.start,
            fallback: span,
        }
    }

    pub(super) fn of_node(node: Node<'a>) -> Self {
        Self {
            text: node.source(),
            start: node.span().start,
            fallback: node.primary_span(),
        }
    }

    /// Where the part `span` of the expression `source` is in the file. Folding and indentation change only white
    /// space, so the other characters of both texts pair up in order.
    pub(super) fn locate(self, source: &str, span: Span) -> Option<Span> {
        let mut written = self.characters().filter(|(c, _)| !c.is_whitespace());
        let mut found: Option<Span> = None;
        for (offset, c) in source[..span.end].char_indices().filter(|(_, c)| !c.is_whitespace()) {
            let (_, place) = written.next().filter(|&(written, _)| written == c)?;
            if offset >= span.start {
                found = Some(place.cover(found.unwrap_or(place)));
            }
        }
        Some(found?.shifted(self.start))
    }

    /// Each character that the text stands for, with the span that it takes there.
    fn characters(self) -> impl Iterator<Item = (char, Span)> {
        let quote = self.text.chars().next().filter(|first| "\"'`".contains(*first));
        let mut offset = match quote {
            Some(_) => 1,
            None if self.text.starts_with(['|', '>']) => self.text.find('\n').unwrap_or(0),
            None => 0,
        };
        std::iter::from_fn(move || {
            let rest = &self.text[offset..];
            let (c, length) = match (quote, rest.chars().next()?) {
                (Some('"'), '\\') => read_escape(rest)?,
                (Some('\''), '\'') if rest.starts_with("''") => ('\'', 2),
                (_, c) => (c, c.len_utf8()),
            };
            offset += length;
            Some((c, Span::new(offset - length, offset)))
        })
    }
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn read_escape(text: &str) -> Option<(char, usize)> {
    let length = match text[1..].chars().next()? {
        'x' => 4,
        'u' => 6,
        'U' => 10,
        'n' | 'r' | 't' | 'f' | 'v' => return Some((' ', 2)),
        c => return Some((c, 1 + c.len_utf8())),
    };
    let code = u32::from_str_radix(text.get(2..length)?, 16).ok()?;
    Some((char::from_u32(code)?, length))
}

#[cfg(test)]
mod tests {
    use manifix_yaml::Document;

    use super::*;

    #[test]
    fn finds_a_token_in_a_scalar_of_any_style() {
        for (yaml, expected) in [
            ("a: x == 'é' ||\n  oops > 1", Some("oops")),
            ("a: 'x == ''oo'' || oops'", Some("oops")),
            (r#"a: "x == \"\u00e9\"\n || o\x6fps""#, Some(r"o\x6fps")),
            ("a: \"x ||\\\n  oops\"", Some("oops")),
            ("a: |- # oops\r\n  x ||\r\n\r\n    oops\r\n", Some("oops")),
            ("a: >\n  x ||\n  oops\n", Some("oops")),
            ("b: &rule oops\na: *rule", None),
        ] {
            let document = Document::parse(yaml, Span::new(0, yaml.len())).unwrap();
            let node = document.root().unwrap().get("a").unwrap();
            let source = node.as_str().unwrap();
            let start = source.find("oops").unwrap();
            let found = Written::of_node(node).locate(source, Span::new(start, start + 4));
            assert_eq!(found.map(|span| span.of(yaml)), expected, "{yaml}");
            assert_eq!(
                found.map(|span| span.start),
                expected.and_then(|token| yaml.rfind(token))
            );
        }
    }
}
