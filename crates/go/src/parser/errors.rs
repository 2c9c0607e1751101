//! Rewords gosyn's errors, and finds the token that each one is about.

use gosyn::token::{Keyword, LitKind, Operator, TokenKind};
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{SourceMap, Span};

use crate::error::SyntaxError;
use crate::lexer::{Kind, Token};
use crate::nesting::MAX_NESTING;

const NOT_GO: &str = "This is not Go.";

enum Fault {
    /// What should stand in place of the token at the error's position.
    Expected(String),
    /// The same for the token before that position. gosyn reports some errors after it has read the token.
    ExpectedBefore(&'static str),
    /// A whole message.
    Other(String),
}

/// `error` is `None` if the failure was not one of gosyn's own.
pub(super) fn translate(
    error: Option<&gosyn::Error>,
    text: &str,
    tokens: &[Token],
    source_map: &SourceMap,
) -> SyntaxError {
    // gosyn's input is one line, so the column of a location is its position.
    let (position, fault) = match error {
        Some(gosyn::Error::UnexpectedToken { location, expect, .. }) => (location.1, Fault::Expected(describe(expect))),
        Some(gosyn::Error::Else { location, reason, .. }) => (location.1, classify(reason)),
        _ => (0, Fault::Other(NOT_GO.into())),
    };
    let offset = source_map.nearest_source(position).start;
    let tokens_read = match fault {
        Fault::ExpectedBefore(_) => tokens.partition_point(|token| token.span.start < offset),
        Fault::Expected(_) | Fault::Other(_) => tokens.partition_point(|token| token.span.start <= offset),
    };
    let index = tokens_read.saturating_sub(1);
    let Some(token) = tokens.get(index) else {
        return SyntaxError::new(Span::default(), NOT_GO);
    };

    // A line end has no text to underline, so the error goes on the token before it.
    let (span, found) = match token.kind {
        Kind::LineEnd => (tokens[index.saturating_sub(1)].span, "the line ends".into()),
        _ => (token.span, format!("found {}", backticked(token.span.of(text)))),
    };
    let message = match fault {
        Fault::Expected(expected) => format!("Expected {expected}, but {found}."),
        Fault::ExpectedBefore(expected) => format!("Expected {expected}, but {found}."),
        Fault::Other(message) => message,
    };
    SyntaxError::new(span, message)
}

/// Such as "`,` or a name".
fn describe(expected: &[TokenKind]) -> String {
    if expected.contains(&Keyword::Func.into()) {
        return "a declaration (`type`, `func`, `const` or `var`)".into();
    }
    let describe_one = |kind: &TokenKind| match *kind {
        TokenKind::Operator(Operator::SemiColon) => "the end of the line".into(),
        TokenKind::Operator(operator) => format!("`{}`", <&str>::from(operator)),
        TokenKind::Keyword(keyword) => format!("`{}`", <&str>::from(keyword)),
        TokenKind::Literal(LitKind::Ident) => "a name".into(),
        TokenKind::Literal(_) | TokenKind::Comment => "a value".into(),
    };
    let descriptions: Vec<String> = expected.iter().map(describe_one).collect();
    descriptions.join(" or ")
}

/// gosyn tells these errors apart only by their text. The misspellings are its own.
fn classify(reason: &str) -> Fault {
    match reason {
        "expect a type representation" => Fault::ExpectedBefore("a type"),
        "expect field name or embeded field" => Fault::ExpectedBefore("a field"),
        "expect expression" => Fault::ExpectedBefore("a value"),
        "expect name or '('" => Fault::ExpectedBefore("a name"),
        "expect else or if statement" => Fault::ExpectedBefore("`if` or `{`"),
        "mission condition in if statement" | "mission cond in if statement" => Fault::ExpectedBefore("a condition"),
        "expect statement" => Fault::Expected("a statement".into()),
        "mission constant value" => Fault::Expected("`=` and the constant's value".into()),
        "unexpected EOF" => Fault::Other("The text ends in the middle of a declaration.".into()),
        "must be invoked function after go" => Fault::Other("`go` and `defer` need a function call.".into()),
        "too many depth" => Fault::Other(format!(
            "This nests more than {MAX_NESTING} deep, which is past the limit."
        )),
        "rune literal expect termination" => {
            Fault::Other("Single quotes hold one character. A string needs double quotes, and a tag backticks.".into())
        }
        "unknown escape sequence" => {
            Fault::Other("This string has an escape that Go does not know. Double the backslash.".into())
        }
        _ => Fault::Other(format!("Go does not allow this: {}.", reason.escape_debug())),
    }
}
