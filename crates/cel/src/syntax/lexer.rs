//! Splits an expression into tokens.

use manifix_diagnostic::Span;

use super::strings;
use crate::Value;
use crate::error::SyntaxError;

/// The longer come first.
const SYMBOLS: &str = "== != <= >= && || < > ( ) [ ] { } . , - ! ? : + * / %";

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) span: Span,
}

impl Token {
    /// A token at the start of a text.
    pub(super) fn new(kind: TokenKind, length: usize) -> Self {
        let span = Span::new(0, length);
        Self { kind, span }
    }
}

#[derive(Clone, Debug)]
pub(super) enum TokenKind {
    Identifier,
    /// Punctuation, or `in`.
    Symbol,
    /// Whether it fits an `int` depends on a sign before it.
    Integer(u64),
    Literal(Value),
    /// Text that is no token. It is reported only if the parser gets that far.
    Invalid(SyntaxError),
}

/// The tokens of `source`, up to the first that is invalid.
pub(super) fn tokenize(source: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut start = skip_blanks(source, 0);
    while start < source.len() {
        let mut token = read_token(&source[start..]);
        token.span = token.span.shifted(start);
        let is_invalid = matches!(token.kind, TokenKind::Invalid(_));
        start = if is_invalid {
            source.len()
        } else {
            skip_blanks(source, token.span.end)
        };
        tokens.push(token);
    }
    tokens
}

/// The offset of the next thing that is neither white space nor a comment.
fn skip_blanks(source: &str, offset: usize) -> usize {
    let mut rest = &source[offset..];
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', '\x0c']);
        if !rest.starts_with("//") {
            return source.len() - rest.len();
        }
        rest = rest.trim_start_matches(|c| c != '\n');
    }
}

/// The token that `text` starts with.
fn read_token(text: &str) -> Token {
    if let Some(string) = strings::read(text) {
        return string;
    }
    let after_point = text.strip_prefix('.').unwrap_or(text);
    if after_point.starts_with(|c: char| c.is_ascii_digit()) {
        return read_number(text);
    }
    let word_length = length_of(text, |c| c.is_ascii_alphanumeric() || c == '_');
    if word_length > 0 {
        let kind = match &text[..word_length] {
            "true" => TokenKind::Literal(Value::Bool(true)),
            "false" => TokenKind::Literal(Value::Bool(false)),
            "null" => TokenKind::Literal(Value::Null),
            "in" => TokenKind::Symbol,
            _ => TokenKind::Identifier,
        };
        return Token::new(kind, word_length);
    }
    // An operator of another language is blamed whole, so that a fix can replace it.
    let foreign = ["===", "!==", "=>", "=<", "<>"]
        .into_iter()
        .find(|operator| text.starts_with(operator));
    match SYMBOLS.split(' ').find(|symbol| text.starts_with(symbol)) {
        Some(symbol) if foreign.is_none() => Token::new(TokenKind::Symbol, symbol.len()),
        _ => {
            let length = foreign.map_or(text.ceil_char_boundary(1), str::len);
            Token::new(TokenKind::Invalid(SyntaxError::Unexpected), length)
        }
    }
}

fn read_number(text: &str) -> Token {
    let out_of_range = TokenKind::Invalid(SyntaxError::NumberOutOfRange);
    let hex_digits = text
        .strip_prefix("0x")
        .map_or(0, |rest| length_of(rest, |c| c.is_ascii_hexdigit()));
    let (digits, radix, length) = if hex_digits > 0 {
        (&text[2..2 + hex_digits], 16, 2 + hex_digits)
    } else {
        let whole = count_digits(text);
        let fraction = length_of_part(&text[whole..], &["."]);
        let exponent = length_of_part(&text[whole + fraction..], &["e+", "e-", "E+", "E-", "e", "E"]);
        let length = whole + fraction + exponent;
        if length > whole {
            let number = text[..length].parse().ok().filter(|number: &f64| number.is_finite());
            let kind = number.map_or(out_of_range, |number| TokenKind::Literal(Value::Double(number)));
            return Token::new(kind, length);
        }
        (&text[..whole], 10, whole)
    };
    let Ok(number) = u64::from_str_radix(digits, radix) else {
        return Token::new(out_of_range, length);
    };
    if text[length..].starts_with(['u', 'U']) {
        return Token::new(TokenKind::Literal(Value::Uint(number)), length + 1);
    }
    Token::new(TokenKind::Integer(number), length)
}

/// The length of one of `marks` and the digits after it, or 0 if `text` does not start so.
fn length_of_part(text: &str, marks: &[&str]) -> usize {
    let Some(mark) = marks.iter().find(|mark| text.starts_with(**mark)) else {
        return 0;
    };
    match count_digits(&text[mark.len()..]) {
        0 => 0,
        digits => mark.len() + digits,
    }
}

fn count_digits(text: &str) -> usize {
    length_of(text, |c| c.is_ascii_digit())
}

fn length_of(text: &str, is_part: fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(is_part).len()
}
