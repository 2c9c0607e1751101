//! Lists and maps between brackets, and so all of JSON.

use manifix_diagnostic::Span;
use manifix_yaml::outline;

use super::{Reader, Role, is_blank};

impl Reader<'_> {
    pub(super) fn flow(&mut self, span: Span, parent: Option<usize>) {
        let text = &self.text[..span.end];
        // For each open bracket, the key that it stands under, and whether it opens a list.
        let mut parents = vec![(parent, false)];
        let mut key = None;
        let mut at = span.start;
        while let Some(next) = text[at..].chars().next() {
            let (enclosing, is_in_list) = parents.last().copied().unwrap_or_default();
            let mut end = at + next.len_utf8();
            match next {
                '[' | '{' if let Some(rest) = text[end..].trim_start().strip_prefix([']', '}']) => {
                    end = text.len() - rest.len();
                    let brackets = if next == '[' { "[]" } else { "{}" };
                    self.push_text(Role::Value, brackets.into(), Span::new(at, end), key.or(enclosing));
                }
                '[' | '{' => {
                    self.starts_item |= next == '[';
                    if let Some(index) = key {
                        self.words[index].opens_block = true;
                    }
                    parents.push((key.take().or(enclosing), next == '['));
                }
                ']' | '}' | '】' => _ = (parents.pop(), key.take()),
                ',' | '，' => (key, self.starts_item) = (None, is_in_list),
                '#' => {
                    end = text[at..].find('\n').map_or(text.len(), |length| at + length);
                    self.comment(Span::new(at, end));
                }
                _ if next == ':' || is_blank(next) => {}
                _ => {
                    end = scalar_end(text, at);
                    let scalar = Span::new(at, end);
                    if text[end..].trim_start().starts_with(':') {
                        key = Some(self.key(scalar, enclosing));
                    } else if outline::value(scalar.of(text)).1 == outline::Form::Alias {
                        self.push(Role::Property, scalar, key.or(enclosing));
                    } else {
                        self.scalar(scalar, key.or(enclosing), false);
                    }
                }
            }
            at = end;
        }
    }
}

fn scalar_end(text: &str, start: usize) -> usize {
    let is_delimiter = |c: char| "[]{},，】".contains(c);
    if text[start..].starts_with(['"', '\''])
        && let Some(end) = outline::quoted_end(text, start)
        && text[end..]
            .trim_start()
            .chars()
            .next()
            .is_none_or(|c| is_delimiter(c) || c == ':' || c == '#')
    {
        return end;
    }
    let rest = &text[start..];
    let ends_here = |&(at, c): &(usize, char)| {
        let after = &rest[at + c.len_utf8()..];
        is_delimiter(c)
            || c == '\n'
            || (c == ':' && after.starts_with(is_blank))
            || (c == ' ' && after.starts_with('#'))
    };
    let length = rest.char_indices().find(ends_here).map_or(rest.len(), |(at, _)| at);
    start + rest[..length].trim_end_matches(is_blank).len()
}
