//! Checks that brackets match, and refuses code so deep that parsing or walking it could overflow the stack.
//!
//! A tree gets deep through brackets, and also through chains such as `a + b + c` or `a.b().c()`, in which each
//! operation holds the one before it. Both are estimated from the tokens, before there is a tree.

use manifix_diagnostic::Span;
use manifix_diagnostic::wording::backticked;

use crate::error::SyntaxError;
use crate::lexer::{Kind, Token};

/// How many brackets may be open at once, in code or in a marker. It keeps the recursive parsers within the stack. Past
/// it, code gets the error `go-syntax`, and a marker `bad-marker`.
pub const MAX_NESTING: usize = 40;

/// How many operators, calls and `else` branches may build on one another. A branch counts as 2, and a label, a key or
/// a `func` as 5. It keeps the parser, and whatever walks its tree, within the stack. Past it, code gets the error
/// `go-syntax`.
pub const MAX_CHAIN: usize = 250;

/// What an `else if` counts as towards [`MAX_CHAIN`].
const BRANCH_COST: usize = 2;
/// What a `:` or a `func` counts as. A label holds a whole statement and a function type a whole type, and parsing
/// those takes far more stack than an operator does.
const LABEL_OR_FUNC_COST: usize = 5;

/// The chains between one pair of brackets, or at the top level. All are in the unit of [`MAX_CHAIN`].
#[derive(Default)]
struct Level {
    /// Empty for the top level.
    opener: Span,
    /// The chain that the enclosing levels had built up when this one opened.
    outer_chain: usize,
    /// The operations of the current statement or list item.
    operators: usize,
    /// The `else if`s of the current `if`.
    branches: usize,
    /// The longest chain in the brackets that the current statement has closed. Later operators build on it.
    inner_chain: usize,
    /// The longest chain that this level has had.
    longest_chain: usize,
}

impl Level {
    fn chain(&self) -> usize {
        self.operators + self.branches + self.inner_chain
    }

    fn start_statement(&mut self) {
        self.operators = 0;
        self.inner_chain = 0;
    }
}

pub(crate) fn check(text: &str, tokens: &[Token]) -> Result<(), SyntaxError> {
    let mut checker = Checker {
        text,
        level: Level::default(),
        enclosing: Vec::new(),
    };
    let mut previous_spelling = "";
    for &token in tokens {
        checker.add_token(token, previous_spelling)?;
        checker.check_chain(token)?;
        previous_spelling = token.spelling(text);
    }
    if checker.enclosing.is_empty() {
        return Ok(());
    }
    let opener = checker.level.opener.of(text);
    let message = format!(
        "This {} is never closed with `{}`.",
        backticked(opener),
        closer_of(opener)
    );
    Err(SyntaxError::new(checker.level.opener, message))
}

struct Checker<'a> {
    text: &'a str,
    /// The innermost level.
    level: Level,
    /// The levels around it, from the top level inwards.
    enclosing: Vec<Level>,
}

impl Checker<'_> {
    fn add_token(&mut self, token: Token, previous_spelling: &str) -> Result<(), SyntaxError> {
        match token.spelling(self.text) {
            "(" | "[" | "{" => self.open(token)?,
            ")" | "]" | "}" => self.close(token)?,
            ";" | "," | "case" => self.level.start_statement(),
            ":" | "func" => self.level.operators += LABEL_OR_FUNC_COST,
            "chan" => self.level.operators += 1,
            "if" if previous_spelling == "else" => {
                self.level.operators = 0;
                self.level.branches += BRANCH_COST;
            }
            "if" => self.level.branches = 0,
            // gosyn parses the brackets of a type declaration twice, so nesting such declarations takes exponential
            // time. The `type` of `x.(type)` declares nothing.
            "type" if previous_spelling != "(" && self.is_in_square_brackets() => {
                return Err(SyntaxError::new(
                    token.span,
                    "A type cannot be declared between square brackets.",
                ));
            }
            _ if matches!(token.kind, Kind::Symbol(_)) => self.level.operators += 1,
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, token: Token) -> Result<(), SyntaxError> {
        if self.enclosing.len() == MAX_NESTING {
            let message = format!("More than {MAX_NESTING} brackets are open here, which is past the limit.");
            return Err(SyntaxError::new(token.span, message));
        }
        // A call, an index or a literal is itself an operation.
        self.level.operators += 1;
        let inner = Level {
            opener: token.span,
            outer_chain: self.level.outer_chain + self.level.operators + self.level.branches,
            ..Level::default()
        };
        let outer = std::mem::replace(&mut self.level, inner);
        self.enclosing.push(outer);
        Ok(())
    }

    fn close(&mut self, token: Token) -> Result<(), SyntaxError> {
        let closer = token.spelling(self.text);
        let Some(mut outer) = self.enclosing.pop() else {
            return Err(SyntaxError::new(token.span, format!("This `{closer}` closes nothing.")));
        };
        let expected = closer_of(self.level.opener.of(self.text));
        if closer != expected {
            return Err(SyntaxError::new(
                token.span,
                format!("Expected `{expected}` before this `{closer}`."),
            ));
        }
        outer.inner_chain = outer.inner_chain.max(self.level.longest_chain);
        self.level = outer;
        Ok(())
    }

    fn check_chain(&mut self, token: Token) -> Result<(), SyntaxError> {
        let chain = self.level.chain();
        self.level.longest_chain = self.level.longest_chain.max(chain);
        if self.level.outer_chain + chain > MAX_CHAIN {
            let message =
                format!("More than {MAX_CHAIN} operations build on one another here, which is past the limit.");
            return Err(SyntaxError::new(token.span, message));
        }
        Ok(())
    }

    fn is_in_square_brackets(&self) -> bool {
        let mut levels = self.enclosing.iter().chain([&self.level]);
        levels.any(|level| level.opener.of(self.text) == "[")
    }
}

fn closer_of(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}
