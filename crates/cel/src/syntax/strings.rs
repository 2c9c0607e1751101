//! Reads the literals of strings and bytes.

use manifix_diagnostic::Span;

use super::lexer::{Token, TokenKind};
use crate::Value;
use crate::error::SyntaxError;

/// The literal that `text` starts with, if it starts with one.
pub(super) fn read(text: &str) -> Option<Token> {
    let after_b = text.strip_prefix(['b', 'B']);
    let after_r = after_b.unwrap_or(text).strip_prefix(['r', 'R']);
    let quoted = after_r.or(after_b).unwrap_or(text);
    let quote = ["'''", "\"\"\"", "'", "\""]
        .into_iter()
        .find(|quote| quoted.starts_with(quote))?;
    let is_bytes = after_b.is_some();
    let is_raw = after_r.is_some();

    let mut content = Vec::new();
    let mut offset = text.len() - quoted.len() + quote.len();
    while !text[offset..].starts_with(quote) {
        let rest = &text[offset..];
        if rest.is_empty() || (quote.len() == 1 && rest.starts_with(['\n', '\r'])) {
            return Some(Token::new(TokenKind::Invalid(SyntaxError::UnclosedString), offset));
        }
        if is_raw || !rest.starts_with('\\') {
            let length = rest.ceil_char_boundary(1);
            content.extend(&rest.as_bytes()[..length]);
            offset += length;
            continue;
        }
        let Some(length) = push_escape(rest, is_bytes, &mut content) else {
            return Some(Token {
                kind: TokenKind::Invalid(SyntaxError::BadEscape),
                span: Span::new(offset, offset + rest.ceil_char_boundary(2)),
            });
        };
        offset += length;
    }
    let value = if is_bytes {
        Value::Bytes(content.into())
    } else {
        Value::string(&String::from_utf8_lossy(&content))
    };
    Some(Token::new(TokenKind::Literal(value), offset + quote.len()))
}

/// Adds what the escape at the start of `text` stands for to `content`, and gives the escape's length.
fn push_escape(text: &str, is_bytes: bool, content: &mut Vec<u8>) -> Option<usize> {
    let number = |start, end, radix| {
        let digits: &str = text.get(start..end).filter(|digits| !digits.starts_with('+'))?;
        Some((u32::from_str_radix(digits, radix).ok()?, end))
    };
    let (code, length) = match text[1..].chars().next()? {
        'a' => (0x07, 2),
        'b' => (0x08, 2),
        't' => (0x09, 2),
        'n' => (0x0a, 2),
        'v' => (0x0b, 2),
        'f' => (0x0c, 2),
        'r' => (0x0d, 2),
        c @ ('"' | '\'' | '\\' | '?' | '`') => (c.into(), 2),
        '0'..='3' => number(1, 4, 8)?,
        'x' | 'X' => number(2, 4, 16)?,
        'u' if !is_bytes => number(2, 6, 16)?,
        'U' if !is_bytes => number(2, 10, 16)?,
        _ => return None,
    };
    if is_bytes {
        content.push(u8::try_from(code).ok()?);
    } else {
        content.extend(char::from_u32(code)?.encode_utf8(&mut [0; 4]).bytes());
    }
    Some(length)
}
