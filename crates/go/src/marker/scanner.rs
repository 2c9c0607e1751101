//! Splits a marker's arguments into tokens, as Go's `text/scanner` does.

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
    offset: usize,
    token_span: Span,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str, offset: usize) -> Self {
        Self {
            text,
            offset,
            token_span: Span::empty_at(offset),
        }
    }

    /// Where [`Self::rest`] starts.
    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    /// The span of the token that was scanned last.
    pub(super) fn token_span(&self) -> Span {
        self.token_span
    }

    pub(super) fn token_text(&self) -> &'a str {
        self.token_span.of(self.text)
    }

    pub(super) fn skip_spaces_and_peek(&mut self) -> Option<char> {
        self.skip_spaces();
        self.rest().chars().next()
    }

    fn skip_spaces(&mut self) {
        let after_spaces = self.rest().trim_start_matches([' ', '\t']);
        self.offset = self.text.len() - after_spaces.len();
    }

    /// Skips a minus, if it is the very next character.
    pub(super) fn eat_minus(&mut self) -> bool {
        let has_minus = self.rest().starts_with('-');
        if has_minus {
            self.offset += 1;
        }
        has_minus
    }

    pub(super) fn scan(&mut self) -> Token {
        self.skip_spaces();
        match leading_number(self.rest()) {
            Some(number) if number.bytes().all(|byte| byte.is_ascii_digit()) => self.take(Token::Int, number.len()),
            Some(number) => self.take(Token::Float, number.len()),
            None => self.scan_without_numbers(),
        }
    }

    /// As [`Self::scan`], but a digit is a character like any other.
    pub(super) fn scan_without_numbers(&mut self) -> Token {
        let Some(first) = self.skip_spaces_and_peek() else {
            return self.take(Token::End, 0);
        };
        let rest = self.rest();
        match first {
            '"' => self.take_string(string_length(rest)),
            '`' => {
                let content_length = rest[1..].find('`');
                self.take_string(content_length.map(|length| length + "``".len()))
            }
            _ if first.is_alphabetic() || first == '_' => {
                let end = rest.find(|c: char| !c.is_alphanumeric() && c != '_');
                self.take(Token::Name, end.unwrap_or(rest.len()))
            }
            _ => self.take(Token::Char(first), first.len_utf8()),
        }
    }

    /// `length` is `None` if the string is never closed.
    fn take_string(&mut self, length: Option<usize>) -> Token {
        match length {
            Some(length) => self.take(Token::String, length),
            None => self.take(Token::UnclosedString, self.rest().len()),
        }
    }

    fn take(&mut self, token: Token, length: usize) -> Token {
        self.token_span = Span::new(self.offset, self.offset + length);
        self.offset += length;
        token
    }
}

/// The decimal number that `text` starts with. controller-gen can convert no other kind.
fn leading_number(text: &str) -> Option<&str> {
    let starts_with_digit = text
        .strip_prefix('.')
        .unwrap_or(text)
        .starts_with(|c: char| c.is_ascii_digit());
    if !starts_with_digit {
        return None;
    }
    let mut rest = skip_digits(text);
    if let Some(fraction) = rest.strip_prefix('.') {
        rest = skip_digits(fraction);
    }
    if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
        let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        rest = skip_digits(unsigned);
    }
    Some(&text[..text.len() - rest.len()])
}

fn skip_digits(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_ascii_digit())
}
