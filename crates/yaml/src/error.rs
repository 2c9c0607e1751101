//! Syntax errors: their messages, and how libyaml's errors translate to them.

use manifix_diagnostic::Span;

use crate::libyaml::Failure;
use crate::limits::{MAX_ALIASED_BYTES, MAX_ALIASED_NODES, MAX_ALIASED_NODES_PER_WRITTEN_NODE, MAX_DEPTH};

/// Why a document does not parse, and where. Parsing stops at the first error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub problem: Problem,
}

/// What is wrong with a document. It displays as the message for the user.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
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
        "The aliases of this document stand for too much. \
         The limit is {MAX_ALIASED_NODES_PER_WRITTEN_NODE} times what is written out, \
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
    /// libyaml has no error codes, so this goes by its messages. `text` is the document that it was given.
    pub(crate) fn from_libyaml(failure: Failure, text: &str) -> Self {
        let Failure {
            problem: message,
            problem_offset: offset,
            context,
            context_offset,
        } = failure;
        let found = char_at(text, offset);
        let context_opener = char_at(text, context_offset);
        let line_start = text[..offset].rfind('\n').map_or(0, |line_break| line_break + 1);
        let content_before = text[line_start..offset].trim_ascii_start();
        let content_start = offset - content_before.len();

        let (problem, start) = match (message.as_str(), context.as_str()) {
            ("control characters are not allowed", _) => (Problem::ControlCharacter(found), offset),
            _ if found == '\t' => (Problem::Tab, offset),
            ("found character that cannot start any token", _) => (Problem::ReservedStart(found), offset),
            ("could not find expected ':'", _) => (Problem::MissingColon, context_offset),
            ("mapping values are not allowed in this context", _) => (Problem::UnexpectedKey, content_start),
            ("block sequence entries are not allowed in this context", _) => (Problem::UnexpectedDash, offset),
            ("did not find expected key" | "did not find expected '-' indicator", _) => {
                if content_before.is_empty() {
                    (Problem::Misaligned, offset)
                } else {
                    (Problem::TrailingText, offset)
                }
            }
            ("did not find expected node content", _) => (Problem::MissingValue, offset),
            (_, "while parsing a flow mapping" | "while parsing a flow sequence") => {
                (Problem::UnclosedBracket(context_opener), context_offset)
            }
            (_, "while scanning a quoted scalar") => (Problem::UnclosedQuote, context_offset),
            (_, "while parsing a quoted scalar") => (Problem::BadEscape, offset),
            (_, "while scanning an alias" | "while scanning an anchor" | "while scanning a tag")
            | (_, "while scanning a block scalar" | "while scanning a directive") => {
                (Problem::ReservedStart(context_opener), context_offset)
            }
            _ => (Problem::Other(message), offset),
        };
        problem.at(rest_of_line(text, start))
    }
}

/// The end of the text reads as a space.
fn char_at(text: &str, offset: usize) -> char {
    text[offset..].chars().next().unwrap_or(' ')
}

/// From `offset` to the end of its line. If only white space follows, the last line that is not blank instead.
pub(crate) fn rest_of_line(text: &str, offset: usize) -> Span {
    let (before, after) = text.split_at(offset);
    if after.trim_ascii().is_empty() {
        let before = before.trim_ascii_end();
        let last_line = before.rsplit('\n').next().unwrap_or_default().trim_ascii_start();
        return Span::new(before.len() - last_line.len(), before.len());
    }
    let line = after.lines().next().unwrap_or_default();
    Span::new(offset, offset + line.trim_ascii_end().len())
}
