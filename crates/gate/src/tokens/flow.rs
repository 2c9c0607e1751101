//! Reads lists and maps between brackets, and so all of JSON.

use manifix_diagnostic::Span;
use manifix_yaml::outline::{self, Form};

use super::syntax::is_blank;
use super::{TokenKind, Tokenizer};

/// A bracket that is still open.
#[derive(Clone, Copy, Default)]
struct Bracket {
    /// The key that it stands under.
    parent: Option<usize>,
    is_list: bool,
}

impl Tokenizer<'_> {
    pub(super) fn read_flow(&mut self, span: Span, parent: Option<usize>) {
        let text = &self.text[..span.end];
        let mut brackets = vec![Bracket { parent, is_list: false }];
        // The key of the entry that is being read.
        let mut key = None;
        let mut start = span.start;
        while let Some(next) = text[start..].chars().next() {
            let bracket = brackets.last().copied().unwrap_or_default();
            let value_parent = key.or(bracket.parent);
            let mut end = start + next.len_utf8();
            match next {
                '[' | '{' if let Some(rest) = text[end..].trim_start().strip_prefix([']', '}']) => {
                    end = text.len() - rest.len();
                    let empty = if next == '[' { "[]" } else { "{}" };
                    self.push(TokenKind::Value, empty.into(), Span::new(start, end), value_parent);
                }
                '[' | '{' => {
                    let is_list = next == '[';
                    self.is_item_pending |= is_list;
                    if let Some(key) = key {
                        self.tokens[key].opens_block = true;
                    }
                    brackets.push(Bracket {
                        parent: value_parent,
                        is_list,
                    });
                    key = None;
                }
                ']' | '}' | '】' => {
                    brackets.pop();
                    key = None;
                }
                ',' | '，' => {
                    self.is_item_pending = bracket.is_list;
                    key = None;
                }
                '#' => {
                    end = text[start..].find('\n').map_or(text.len(), |length| start + length);
                    self.push_comment(Span::new(start, end));
                }
                _ if next == ':' || is_blank(next) => {}
                _ => {
                    end = quoted_scalar_end(text, start).unwrap_or_else(|| plain_scalar_end(text, start));
                    let scalar = Span::new(start, end);
                    if text[end..].trim_start().starts_with(':') {
                        key = Some(self.push_key(scalar, bracket.parent));
                    } else if let (_, Form::Alias) = outline::value(scalar.of(text)) {
                        self.push_source(TokenKind::Property, scalar, value_parent);
                    } else {
                        self.read_scalar(scalar, value_parent);
                    }
                }
            }
            start = end;
        }
    }
}

fn is_delimiter(c: char) -> bool {
    "[]{},，】".contains(c)
}

/// The end of the quoted scalar at `start`. `None` unless its closing quote is followed by what may follow a scalar.
fn quoted_scalar_end(text: &str, start: usize) -> Option<usize> {
    if !text[start..].starts_with(['"', '\'']) {
        return None;
    }
    let end = outline::quoted_end(text, start)?;
    let next = text[end..].trim_start().chars().next();
    next.is_none_or(|c| is_delimiter(c) || c == ':' || c == '#')
        .then_some(end)
}

fn plain_scalar_end(text: &str, start: usize) -> usize {
    let rest = &text[start..];
    let ends_scalar = |&(offset, c): &(usize, char)| match c {
        ':' => rest[offset + 1..].starts_with(is_blank),
        ' ' => rest[offset + 1..].starts_with('#'),
        _ => c == '\n' || is_delimiter(c),
    };
    let length = rest
        .char_indices()
        .find(ends_scalar)
        .map_or(rest.len(), |(offset, _)| offset);
    start + rest[..length].trim_end_matches(is_blank).len()
}
