//! One scalar as it was typed, whatever quotes it has, lacks or doubles.

use std::borrow::Cow;

use manifix_check::is_placeholder;
use manifix_diagnostic::Span;
use manifix_yaml::{Document, outline};

use super::{Reader, Role, is_blank, is_name};

const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

impl Reader<'_> {
    pub(super) fn scalar(&mut self, span: Span, parent: Option<usize>, has_comment: bool) {
        let written = span.of(self.text).trim_end_matches(is_blank);
        let is_quoted = written.starts_with(['"', '\'']);
        // With a quote left open, the `#` may be part of the value.
        let has_open_quote = if is_quoted {
            !is_closed(written)
        } else {
            written.matches('"').count() % 2 == 1
        };
        let Some(text) = as_typed(written).filter(|_| !(has_open_quote && has_comment)) else {
            self.push(Role::Unclear, span, parent);
            return;
        };
        if awaits_substitution(&text) {
            let key = parent.map_or(String::new(), |index| self.words[index].text.to_lowercase());
            let dash = if self.open.last().is_some_and(|block| block.key.is_none()) {
                "-"
            } else {
                ""
            };
            self.push_text(Role::Placeholder, format!("{key} {dash}{written}").into(), span, None);
        }
        if !is_quoted && holds_a_key(written) {
            return self.entries_on_one_line(span, parent);
        }
        // `--port: 80` may be text, or a flag that was meant to have `=`.
        let has_bare_colon = written
            .split_once(": ")
            .is_some_and(|(before, _)| !before.contains(['"', '\'']));
        let role = if !is_quoted && has_bare_colon {
            Role::Unclear
        } else {
            Role::Value
        };
        self.push_text(role, text, span, parent);
    }

    /// `name: a image: b` may be two lines that have run together, so `image` is read as a key.
    fn entries_on_one_line(&mut self, span: Span, mut parent: Option<usize>) {
        let mut start = span.start;
        for word in span.of(self.text).split(' ') {
            match word.strip_suffix(':').filter(|name| is_name(name)) {
                Some(name) => parent = Some(self.key(Span::new(start, start + name.len()), parent)),
                None if word.is_empty() => {}
                None => _ = self.push(Role::Value, Span::new(start, start + word.len()), parent),
            }
            start += word.len() + 1;
        }
    }
}

fn awaits_substitution(value: &str) -> bool {
    let is_between = |mark: char| value.len() > 2 && value.starts_with(mark) && value.ends_with(mark);
    is_placeholder(value)
        || is_between('@')
        || is_between('%')
        || ["{{", "{%", "<%"].iter().any(|it| value.contains(it))
}

fn holds_a_key(plain: &str) -> bool {
    plain.split(' ').any(|word| word.strip_suffix(':').is_some_and(is_name))
}

fn is_closed(written: &str) -> bool {
    outline::quoted_end(written, 0) == Some(written.len())
}

/// The text between the quotes, if there is no doubt where they were meant to be.
pub(super) fn as_typed(written: &str) -> Option<Cow<'_, str>> {
    match written.chars().next()? {
        '"' | '\'' if is_closed(written) => unescaped(written),
        quote @ ('"' | '\'') => {
            let is_quote = |c: char| c == '"' || c == '\'' || CURLY_QUOTES.contains(&c);
            let inner = written.trim_start_matches(quote);
            let inner = inner.strip_suffix(is_quote).unwrap_or(inner).trim_end_matches(quote);
            (!inner.contains(is_quote) && !inner.contains('\\')).then_some(inner.into())
        }
        // Each of these starts some other piece of YAML that has gone wrong.
        '|' | '>' | '&' | '!' | ',' | ']' | '}' | '`' => None,
        _ => {
            let inner = written
                .strip_prefix(CURLY_QUOTES)
                .and_then(|rest| rest.strip_suffix(CURLY_QUOTES));
            Some(
                inner
                    .filter(|inner| !inner.contains(CURLY_QUOTES))
                    .unwrap_or(written)
                    .into(),
            )
        }
    }
}

fn unescaped(quoted: &str) -> Option<Cow<'_, str>> {
    let inner = &quoted[1..quoted.len() - 1];
    if !inner.contains(['\\', '\'', '\n']) {
        return Some(inner.into());
    }
    let document = Document::parse(quoted, Span::new(0, quoted.len())).ok()?;
    Some(document.root()?.as_str()?.to_owned().into())
}
