//! Syntax errors, in plain words and at the place at fault.

use manifix_diagnostic::Span;

use crate::libyaml::Failure;
use crate::{MAX_ALIASED_BYTES, MAX_ALIASED_NODES, MAX_DEPTH};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    #[error("YAML is indented with spaces, and this line has a tab.")]
    Tab,
    #[error("This line does not line up with the lines above it.")]
    Misaligned,
    #[error("Nothing but a comment may follow a value that has ended. To keep this text, quote the whole value.")]
    TrailingText,
    #[error("A key cannot start here. Check this line's indentation, or quote the value if the colon is part of it.")]
    UnexpectedKey,
    #[error("A list item cannot start here. Put the dash on a line of its own, or quote the value.")]
    UnexpectedDash,
    #[error("This line needs a colon and a space after its key.")]
    MissingColon,
    #[error("This quote is never closed.")]
    UnclosedQuote,
    #[error("This `{0}` is never closed, or a comma is missing inside it.")]
    UnclosedBracket(char),
    #[error("A value is missing here.")]
    MissingValue,
    #[error("YAML does not know this backslash escape. Double the backslash, or use single quotes.")]
    BadEscape,
    #[error("A value that starts with `{0}` must be quoted.")]
    ReservedStart(char),
    #[error("The invisible character U+{:04X} is not allowed in YAML.", u32::from(*.0))]
    ControlCharacter(char),
    #[error("No anchor `&{0}` comes before this alias. If the `*` is part of the value, quote it.")]
    UnknownAlias(String),
    #[error("A separator is three dashes alone on their line.")]
    BadSeparator,
    #[error("A key must be a string, a number or a boolean.")]
    BadKey,
    #[error("`<<` merges a map, or a list of maps, and nothing else.")]
    BadMerge,
    #[error("This value is not what its tag says it is.")]
    BadTag,
    #[error("kubectl sends JSON, which has no such number. If it is text, quote it.")]
    NotFinite,
    #[error("This is nested more than {MAX_DEPTH} levels deep, which is past the limit.")]
    TooDeep,
    #[error(
        "The aliases of this document stand for too much. The limit is 99 times what is written out, \
         {MAX_ALIASED_NODES} values, and {} MiB of text.",
        MAX_ALIASED_BYTES >> 20
    )]
    TooManyAliases,
    #[error("This is not valid YAML: the parser {0}.")]
    Other(String),
}

impl Problem {
    /// Whether it is one of our limits, not a fault in the text.
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::TooDeep | Self::TooManyAliases)
    }

    pub(crate) fn at(self, span: Span) -> SyntaxError {
        SyntaxError { span, problem: self }
    }
}

impl SyntaxError {
    pub(crate) fn from_libyaml(failure: Failure, text: &str) -> Self {
        let Failure {
            problem,
            at,
            context,
            context_at,
        } = failure;
        let char_at = |offset: usize| text[offset..].chars().next().unwrap_or(' ');
        let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let starts_line = text[line_start..at].trim_ascii().is_empty();
        let (problem, offset) = match (problem.as_str(), context.as_str()) {
            ("control characters are not allowed", _) => (Problem::ControlCharacter(char_at(at)), at),
            _ if char_at(at) == '\t' => (Problem::Tab, at),
            ("found character that cannot start any token", _) => (Problem::ReservedStart(char_at(at)), at),
            ("could not find expected ':'", _) => (Problem::MissingColon, context_at),
            ("mapping values are not allowed in this context", _) => (
                Problem::UnexpectedKey,
                at - text[line_start..at].trim_ascii_start().len(),
            ),
            ("block sequence entries are not allowed in this context", _) => (Problem::UnexpectedDash, at),
            ("did not find expected key" | "did not find expected '-' indicator", _) => (
                if starts_line {
                    Problem::Misaligned
                } else {
                    Problem::TrailingText
                },
                at,
            ),
            ("did not find expected node content", _) => (Problem::MissingValue, at),
            (_, "while parsing a flow mapping" | "while parsing a flow sequence") => {
                (Problem::UnclosedBracket(char_at(context_at)), context_at)
            }
            (_, "while scanning a quoted scalar") => (Problem::UnclosedQuote, context_at),
            (_, "while parsing a quoted scalar") => (Problem::BadEscape, at),
            (_, "while scanning an alias" | "while scanning an anchor" | "while scanning a tag")
            | (_, "while scanning a block scalar" | "while scanning a directive") => {
                (Problem::ReservedStart(char_at(context_at)), context_at)
            }
            _ => (Problem::Other(problem), at),
        };
        problem.at(rest_of_line(text, offset))
    }
}

/// From `offset` to the end of its line; at the end of the text, the last line that holds anything.
pub(crate) fn rest_of_line(text: &str, offset: usize) -> Span {
    let line = text[offset..].lines().next().unwrap_or_default();
    if text[offset..].trim_ascii().is_empty() {
        let before = text[..offset].trim_ascii_end();
        let last_line = before.rsplit('\n').next().unwrap_or_default().trim_ascii_start();
        return Span::new(before.len() - last_line.len(), before.len());
    }
    Span::new(offset, offset + line.trim_ascii_end().len())
}
