//! The tokens of a marker's arguments, as Go's `text/scanner` cuts them.

use manifix_diagnostic::Span;

use crate::literal::string_length;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Name,
    Int,
    Float,
    String,
    UnclosedString,
    Char(char),
    End,
}

/// Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    pub(super) at: usize,
    /// Of the last token.
    pub(super) span: Span,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str, at: usize) -> Self {
        Self {
            text,
            at,
            span: Span::empty_at(at),
        }
    }

    pub(super) fn written(&self) -> &'a str {
        self.span.of(self.text)
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Skips blanks, and shows the character after them.
    pub(super) fn peek(&mut self) -> Option<char> {
        self.at = self.text.len() - self.rest().trim_start_matches([' ', '\t']).len();
        self.rest().chars().next()
    }

    pub(super) fn scan(&mut self) -> Token {
        self.peek();
        match number(self.rest()) {
            Some((token, length)) => self.take(token, length),
            None => self.scan_text(),
        }
    }

    /// As `scan`, but a digit is a character like any other.
    pub(super) fn scan_text(&mut self) -> Token {
        let first = self.peek();
        let rest = self.rest();
        let string =
            |length: Option<usize>| length.map_or((Token::UnclosedString, rest.len()), |it| (Token::String, it));
        let (token, length) = match first {
            None => (Token::End, 0),
            Some('"') => string(string_length(rest)),
            Some('`') => string(rest[1..].find('`').map(|end| end + 2)),
            Some(c) if c.is_alphabetic() || c == '_' => (
                Token::Name,
                rest.find(|c: char| !c.is_alphanumeric() && c != '_')
                    .unwrap_or(rest.len()),
            ),
            Some(c) => (Token::Char(c), c.len_utf8()),
        };
        self.take(token, length)
    }

    fn take(&mut self, token: Token, length: usize) -> Token {
        self.span = Span::new(self.at, self.at + length);
        self.at += length;
        token
    }
}

/// The decimal number with which `text` starts. controller-gen can convert no other.
fn number(text: &str) -> Option<(Token, usize)> {
    let digits = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(0);
    let mut end = if text[whole..].starts_with('.') {
        digits(whole + 1)
    } else {
        whole
    };
    if whole == 0 && end <= 1 {
        return None;
    }
    if text[end..].starts_with(['e', 'E']) {
        end = digits(end + 1 + usize::from(text[end + 1..].starts_with(['+', '-'])));
    }
    Some((if end == whole { Token::Int } else { Token::Float }, end))
}
