//! Why a template does not parse.

use manifix_diagnostic::Span;

use super::Keyword;
use crate::Limit;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub problem: SyntaxProblem,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SyntaxProblem {
    UnclosedAction,
    UnclosedComment,
    /// A comment with a space too many between it and its braces.
    SpacedComment,
    UnclosedString,
    UnclosedParenthesis,
    /// The span is the opening action of the block that, going by indentation, lacks its `end`.
    UnclosedBlock(Keyword),
    StrayEnd,
    StrayElse,
    /// Such as `else if` in a `with`.
    MismatchedElse {
        block: Keyword,
        chained: Keyword,
    },
    /// A `break` or a `continue`.
    OutsideRange(Keyword),
    NestedDefine,
    DuplicateDefinition(String),
    UnknownFunction {
        name: String,
        known: &'static [&'static str],
    },
    UndefinedVariable(String),
    MissingValue,
    /// After `define`, `block` or `template`.
    MissingName,
    MissingField,
    DashInField,
    /// As in `{{-if` or `end-}}`.
    UnspacedTrimMarker,
    PipeIntoValue,
    TooManyVariables,
    BadNumber,
    BadEscape,
    /// A string in single quotes.
    SingleQuotes,
    Unexpected(String),
    Limit(Limit),
}

impl SyntaxProblem {
    pub(super) fn at(self, span: Span) -> SyntaxError {
        SyntaxError { span, problem: self }
    }
}
