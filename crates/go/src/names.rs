//! The names that a stretch of code mentions, read from its tokens. No scope is resolved.

use manifix_diagnostic::Span;

use crate::File;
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
        let first = self.tokens.partition_point(|token| token.span.start < span.start);
        let end = self.tokens.partition_point(|token| token.span.start < span.end);
        let is_symbol = |index: Option<usize>, symbol: u8| {
            index
                .and_then(|index| self.tokens.get(index))
                .is_some_and(|token| token.kind == Kind::Symbol(symbol))
        };
        let word = |index: usize| {
            let token = self.tokens.get(index).filter(|token| token.kind == Kind::Word)?;
            Some(token.span.of(self.text())).filter(|text| !text.starts_with(|c: char| c.is_ascii_digit()))
        };
        let name = |index: usize| {
            Some(Name {
                text: word(index)?,
                span: self.tokens[index].span,
                // The dots of `...T` select nothing.
                is_member: is_symbol(index.checked_sub(1), b'.') && !is_symbol(index.checked_sub(2), b'.'),
                member: word(index + 2).filter(|_| is_symbol(Some(index + 1), b'.')),
                is_called: is_symbol(Some(index + 1), b'('),
                is_key: is_symbol(Some(index + 1), b':')
                    && !is_symbol(Some(index + 2), b'=')
                    && [b'{', b',']
                        .into_iter()
                        .any(|before| is_symbol(index.checked_sub(1), before)),
            })
        };
        (first..end).filter_map(name).collect()
    }
}
