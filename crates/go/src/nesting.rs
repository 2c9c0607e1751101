//! Matches brackets, and refuses code so deep that parsing or walking it could overflow the stack.

use manifix_diagnostic::Span;

use crate::lexer::{Kind, Token};
use crate::{SyntaxError, quoted};

/// How many brackets may be open at once.
pub const MAX_NESTING: usize = 40;
/// How many operators, calls and `else` branches may build on one another. A branch counts as 2, and a label, a key
/// or a `func` as 5.
pub const MAX_CHAIN: usize = 250;

/// What is between one pair of brackets.
#[derive(Default)]
struct Level {
    opener: Span,
    /// The chain that the enclosing levels have built up.
    outer: usize,
    operators: usize,
    branches: usize,
    /// The deepest chain in the brackets that this statement has closed. Later operators pile on top of it.
    inner: usize,
    deepest: usize,
}

pub(crate) fn check(text: &str, tokens: &[Token]) -> Result<(), SyntaxError> {
    let mut open: Vec<Level> = Vec::new();
    let mut level = Level::default();
    let mut previous = "";
    for token in tokens {
        let written = token.spelling(text);
        let refuse = |message: String| Err(SyntaxError::new(token.span, message));
        match (token.kind, written) {
            (Kind::Symbol(b'(' | b'[' | b'{'), _) => {
                if open.len() == MAX_NESTING {
                    return refuse(format!(
                        "More than {MAX_NESTING} brackets are open here, which is past the limit."
                    ));
                }
                level.operators += 1;
                let outer = level.outer + level.operators + level.branches;
                open.push(std::mem::replace(
                    &mut level,
                    Level {
                        opener: token.span,
                        outer,
                        ..Level::default()
                    },
                ));
            }
            (Kind::Symbol(b')' | b']' | b'}'), _) => {
                let Some(enclosing) = open.pop() else {
                    return refuse(format!("This `{written}` closes nothing."));
                };
                let closer = closer(level.opener.of(text));
                if closer != written {
                    return refuse(format!("Expected `{closer}` before this `{written}`."));
                }
                level = Level {
                    inner: enclosing.inner.max(level.deepest),
                    ..enclosing
                };
            }
            (Kind::LineEnd | Kind::Symbol(b',' | b';'), _) => (level.operators, level.inner) = (0, 0),
            (_, "case") => (level.operators, level.inner) = (0, 0),
            // A label holds a whole statement, and a function type another, which takes far more stack.
            (_, ":" | "func") => level.operators += 5,
            (Kind::Symbol(_), _) | (_, "chan") => level.operators += 1,
            (_, "if") => {
                (level.operators, level.branches) = if previous == "else" {
                    (0, level.branches + 2)
                } else {
                    (level.operators, 0)
                }
            }
            // gosyn reads the brackets of a declared type twice, so such declarations in one another take for ever.
            (_, "type") if previous != "(" && open.iter().chain([&level]).any(|level| level.opener.of(text) == "[") => {
                return refuse("A type cannot be declared between square brackets.".into());
            }
            _ => {}
        }
        let chain = level.operators + level.branches + level.inner;
        level.deepest = level.deepest.max(chain);
        if level.outer + chain > MAX_CHAIN {
            return refuse(format!(
                "More than {MAX_CHAIN} operations build on one another here, which is past the limit."
            ));
        }
        previous = written;
    }
    if open.is_empty() {
        return Ok(());
    }
    let opener = level.opener.of(text);
    Err(SyntaxError::new(
        level.opener,
        format!("This {} is never closed with `{}`.", quoted(opener), closer(opener)),
    ))
}

fn closer(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}
