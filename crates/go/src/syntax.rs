//! Runs gosyn. It counts in characters, needs a package clause, and miscounts lines. So it is given a copy on one
//! line, without comments, in which each token stands as many characters in as it stands bytes in the user's text.

use gosyn::ast::Declaration;
use gosyn::token::{Keyword, LitKind, Operator, TokenKind};
use manifix_diagnostic::Span;

use crate::lexer::{Kind, Token};
use crate::{MAX_NESTING, SyntaxError, quoted};

const PREAMBLE: &str = "package p;";

/// The byte offset in the user's text of a position in the tree.
pub(crate) fn offset(position: usize) -> usize {
    position.saturating_sub(PREAMBLE.len())
}

pub(crate) fn parse(text: &str, tokens: &[Token]) -> Result<Vec<Declaration>, SyntaxError> {
    gosyn::parse_source(aligned(text, tokens))
        .map(|file| file.decl)
        .map_err(|error| {
            let (position, expected) = match error.downcast_ref() {
                Some(gosyn::Error::UnexpectedToken { location, expect, .. }) => {
                    (location.1, Fault::Expected(names(expect)))
                }
                Some(gosyn::Error::Else { location, reason, .. }) => (location.1, fault(reason)),
                _ => (0, Fault::Other("This is not Go.".into())),
            };
            explain(text, tokens, offset(position), expected)
        })
}

fn aligned(text: &str, tokens: &[Token]) -> String {
    let mut copy = String::with_capacity(PREAMBLE.len() + text.len() + 1) + PREAMBLE;
    let mut column = 0;
    // gosyn wants a semicolon after `defer` and `else` even where the block ends on the same line.
    let mut unended = vec![false];
    for token in tokens {
        let written = token.spelling(text);
        let mut gap = token.span.start.saturating_sub(column);
        column += gap;
        match (token.kind, written, unended.last_mut()) {
            (Kind::Symbol(b'{'), ..) => unended.push(false),
            (Kind::Symbol(b'}'), ..) => {
                if unended.pop() == Some(true) && gap > 0 {
                    copy.push(';');
                    gap -= 1;
                }
            }
            (_, "defer" | "else", Some(flag)) => *flag = true,
            (_, _, Some(flag)) if token.ends_statement() => *flag = false,
            _ => {}
        }
        copy.extend(std::iter::repeat_n(' ', gap));
        copy.extend(written.chars().map(|c| if c == '\n' { ' ' } else { c }));
        column += written.chars().count();
    }
    copy
}

enum Fault {
    /// What should stand at the position.
    Expected(String),
    /// What should stand where the token is that ends at the position.
    ExpectedBefore(&'static str),
    Other(String),
}

fn names(kinds: &[TokenKind]) -> String {
    let name = |kind: &TokenKind| match *kind {
        TokenKind::Operator(Operator::SemiColon) => "the end of the line".into(),
        TokenKind::Operator(operator) => format!("`{}`", <&str>::from(operator)),
        TokenKind::Keyword(keyword) => format!("`{}`", <&str>::from(keyword)),
        TokenKind::Literal(LitKind::Ident) => "a name".into(),
        TokenKind::Literal(_) | TokenKind::Comment => "a value".into(),
    };
    if kinds.contains(&Keyword::Func.into()) {
        return "a declaration (`type`, `func`, `const` or `var`)".into();
    }
    kinds.iter().map(name).collect::<Vec<String>>().join(" or ")
}

fn fault(reason: &str) -> Fault {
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

fn explain(text: &str, tokens: &[Token], at: usize, fault: Fault) -> SyntaxError {
    let index = match fault {
        Fault::ExpectedBefore(_) => tokens.partition_point(|token| token.span.start < at).saturating_sub(1),
        _ => tokens.partition_point(|token| token.span.start <= at).saturating_sub(1),
    };
    let Some(token) = tokens.get(index) else {
        return SyntaxError::new(Span::default(), "This is not Go.");
    };
    let (span, found) = match token.kind {
        Kind::LineEnd => (tokens[index.saturating_sub(1)].span, "the line ends".into()),
        _ => (token.span, format!("found {}", quoted(token.span.of(text)))),
    };
    let message = match fault {
        Fault::Expected(what) => format!("Expected {what}, but {found}."),
        Fault::ExpectedBefore(what) => format!("Expected {what}, but {found}."),
        Fault::Other(message) => message,
    };
    SyntaxError::new(span, message)
}
