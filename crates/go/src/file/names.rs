//! Lists the names that a stretch of code mentions. They are read from its tokens, and no scope is resolved.

use manifix_diagnostic::Span;

use super::File;
use crate::lexer::Kind;

/// An identifier or a keyword, with what stands beside it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
    /// It is the `b` of `a.b`.
    pub is_member: bool,
    /// If it is the `a` of `a.b`, the `b`.
    pub member: Option<&'a str>,
    /// An opening parenthesis follows it.
    pub is_called: bool,
    /// It is the `a` of `T{a: 1}`, which in the literal of a struct names a field.
    pub is_key: bool,
}

impl<'a> File<'a> {
    /// The names within `span`, in order. Comments and strings hold none.
    pub fn names_in(&self, span: Span) -> Vec<Name<'a>> {
        let indices = self.first_token_from(span.start)..self.first_token_from(span.end);
        indices.filter_map(|index| self.name_at(index)).collect()
    }

    fn name_at(&self, index: usize) -> Option<Name<'a>> {
        let text = self.identifier_at(index)?;
        let symbol_at = |distance: isize| match self.tokens.get(index.checked_add_signed(distance)?)?.kind {
            Kind::Symbol(symbol) => Some(symbol),
            _ => None,
        };
        let (before, after) = (symbol_at(-1), symbol_at(1));
        let follows_ellipsis = before == Some(b'.') && symbol_at(-2) == Some(b'.');
        let is_before_colon = after == Some(b':') && symbol_at(2) != Some(b'=');
        let member = if after == Some(b'.') {
            self.identifier_at(index + 2)
        } else {
            None
        };
        Some(Name {
            text,
            span: self.tokens[index].span,
            is_member: before == Some(b'.') && !follows_ellipsis,
            member,
            is_called: after == Some(b'('),
            is_key: is_before_colon && matches!(before, Some(b'{' | b',')),
        })
    }

    /// The text of a token, if it is an identifier or a keyword.
    fn identifier_at(&self, index: usize) -> Option<&'a str> {
        let token = self.tokens.get(index)?;
        let text = token.span.of(self.text());
        let is_number = text.starts_with(|c: char| c.is_ascii_digit());
        (token.kind == Kind::Word && !is_number).then_some(text)
    }
}
