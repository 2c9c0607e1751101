//! Reads one scalar as it was typed, whatever quotes it has, lacks or doubles.

use std::borrow::Cow;

use manifix_check::is_placeholder;
use manifix_diagnostic::Span;
use manifix_yaml::{Document, outline};

use super::syntax::{is_blank, is_name};
use super::{TokenKind, Tokenizer};

const QUOTES: [char; 2] = ['"', '\''];
const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

impl Tokenizer<'_> {
    pub(super) fn read_scalar(&mut self, span: Span, parent: Option<usize>) {
        let written = span.of(self.text).trim_end_matches(is_blank);
        let Some(text) = unquote(written) else {
            self.push_source(TokenKind::Ambiguous, span, parent);
            return;
        };
        if awaits_substitution(&text) {
            self.push_placeholder(written, span, parent);
        }
        let is_plain = !written.starts_with(QUOTES);
        if is_plain && written.split(' ').any(|word| as_key(word).is_some()) {
            self.read_joined_lines(span, parent);
            return;
        }
        // `--port: 80` may be text, or a flag that was meant to have `=`.
        let has_unquoted_colon = written
            .split_once(": ")
            .is_some_and(|(before, _)| !before.contains(QUOTES));
        let kind = if has_unquoted_colon {
            TokenKind::Ambiguous
        } else {
            TokenKind::Value
        };
        self.push(kind, text, span, parent);
    }

    fn push_placeholder(&mut self, written: &str, span: Span, parent: Option<usize>) {
        let key = parent.map_or(String::new(), |key| self.tokens[key].text.to_lowercase());
        let is_item = self.open_blocks.last().is_some_and(|block| block.key.is_none());
        let dash = if is_item { "-" } else { "" };
        self.push(
            TokenKind::Placeholder,
            format!("{key} {dash}{written}").into(),
            span,
            None,
        );
    }

    /// `name: a image: b` may be two lines that have run together, so `image` is read as a key.
    fn read_joined_lines(&mut self, span: Span, mut parent: Option<usize>) {
        let mut start = span.start;
        for word in span.of(self.text).split(' ') {
            if let Some(name) = as_key(word) {
                let key = self.push_key(Span::new(start, start + name.len()), parent);
                parent = Some(key);
            } else if !word.is_empty() {
                self.push_source(TokenKind::Value, Span::new(start, start + word.len()), parent);
            }
            start += word.len() + 1;
        }
    }
}

fn as_key(word: &str) -> Option<&str> {
    word.strip_suffix(':').filter(|name| is_name(name))
}

/// Whether some tool is likely to replace the value, or a part of it, before the manifest is applied.
fn awaits_substitution(value: &str) -> bool {
    let is_between = |mark: char| value.len() > 2 && value.starts_with(mark) && value.ends_with(mark);
    let has_template_tag = ["{{", "{%", "<%"].iter().any(|opener| value.contains(opener));
    is_placeholder(value) || is_between('@') || is_between('%') || has_template_tag
}

pub(super) fn has_open_quote(written: &str) -> bool {
    let written = written.trim_end_matches(is_blank);
    if written.starts_with(QUOTES) {
        !is_well_quoted(written)
    } else {
        written.matches('"').count() % 2 == 1
    }
}

/// Whether the quote that it starts with is closed at its very end.
fn is_well_quoted(written: &str) -> bool {
    outline::quoted_end(written, 0) == Some(written.len())
}

/// The text between the quotes, or all of a plain scalar. `None` if it is unclear where the quotes were meant to be.
pub(super) fn unquote(written: &str) -> Option<Cow<'_, str>> {
    match written.chars().next()? {
        '"' | '\'' if is_well_quoted(written) => unescape(written),
        quote @ ('"' | '\'') => strip_unbalanced_quotes(written, quote).map(Cow::from),
        // Each of these starts some other piece of YAML that has gone wrong.
        '|' | '>' | '&' | '!' | ',' | ']' | '}' | '`' => None,
        _ => Some(strip_curly_quotes(written).unwrap_or(written).into()),
    }
}

fn unescape(quoted: &str) -> Option<Cow<'_, str>> {
    let inner = &quoted[1..quoted.len() - 1];
    if !inner.contains(['\\', '\'', '\n']) {
        return Some(inner.into());
    }
    let document = Document::parse(quoted, Span::new(0, quoted.len())).ok()?;
    Some(document.root()?.as_str()?.to_owned().into())
}

/// For `"a`, `"a'` and `""a"`. `None` if a quote or an escape is left inside.
fn strip_unbalanced_quotes(written: &str, quote: char) -> Option<&str> {
    let is_quote = |c: char| QUOTES.contains(&c) || CURLY_QUOTES.contains(&c);
    let inner = written.trim_start_matches(quote);
    let inner = inner.strip_suffix(is_quote).unwrap_or(inner).trim_end_matches(quote);
    (!inner.contains(is_quote) && !inner.contains('\\')).then_some(inner)
}

fn strip_curly_quotes(written: &str) -> Option<&str> {
    let inner = written.strip_prefix(CURLY_QUOTES)?.strip_suffix(CURLY_QUOTES)?;
    (!inner.contains(CURLY_QUOTES)).then_some(inner)
}
