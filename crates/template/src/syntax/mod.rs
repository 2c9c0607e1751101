//! The syntax tree of a template. Every span counts bytes in the template's source, which for a file is the file as
//! it is stored. A text that does not parse still gives a tree, with its errors beside it.

mod action;
mod blocks;
mod error;
mod literal;
mod parse;
mod query;

use std::fmt;

use manifix_diagnostic::Span;

pub use error::{SyntaxError, SyntaxProblem};
pub use literal::parse_integer;
pub use query::Action;

use crate::{Function, Text, Value};

#[derive(Debug)]
pub struct Template {
    pub source: Text,
    pub body: Vec<Node>,
    /// Those of `define` and of `block`, in the order in which they end.
    pub definitions: Vec<Definition>,
    /// In the order of the text.
    pub errors: Vec<SyntaxError>,
}

#[derive(Debug)]
pub enum Node {
    /// Text that is printed as it is. What trim markers take away is not in the span.
    Text(Span),
    Comment(Tag),
    /// An action that prints its pipeline, or sets a variable to it.
    Action(Tag, Pipeline),
    Block(Block),
    /// A `template` or `block` action.
    Call(Box<TemplateCall>),
    Break(Tag),
    Continue(Tag),
    /// An action that has no place here, such as an `end` too many.
    Invalid(Tag),
}

/// The braces around an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag {
    /// From `{{` to `}}`, both included.
    pub span: Span,
    /// The `-` of `{{-`.
    pub left_trim: Option<Span>,
    /// The `-` of `-}}`.
    pub right_trim: Option<Span>,
    /// Whether there is an error in it, so that the tree holds only a part of it.
    pub is_broken: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keyword {
    If,
    With,
    Range,
    Else,
    End,
    Define,
    Block,
    Template,
    Break,
    Continue,
}

/// An `if`, a `with` or a `range`.
#[derive(Debug)]
pub struct Block {
    pub keyword: Keyword,
    /// The first, then one for each `else`.
    pub branches: Vec<Branch>,
    /// `None` if it is never closed.
    pub end: Option<Tag>,
}

#[derive(Debug)]
pub struct Branch {
    pub tag: Tag,
    /// `None` for a plain `else`.
    pub pipeline: Option<Pipeline>,
    pub body: Vec<Node>,
}

#[derive(Debug)]
pub struct TemplateCall {
    pub tag: Tag,
    /// `Template` or `Block`.
    pub keyword: Keyword,
    pub name: TemplateName,
    pub pipeline: Option<Pipeline>,
}

#[derive(Debug)]
pub struct Definition {
    pub tag: Tag,
    /// `Define` or `Block`.
    pub keyword: Keyword,
    pub name: TemplateName,
    pub body: Vec<Node>,
    /// `None` if it is never closed.
    pub end: Option<Tag>,
}

#[derive(Clone, Debug)]
pub struct TemplateName {
    pub text: Text,
    /// With its quotes.
    pub span: Span,
}

/// Commands joined by `|`.
#[derive(Debug)]
pub struct Pipeline {
    /// From the first variable or command to the end of the last command.
    pub span: Span,
    /// Those before `:=` or `=`.
    pub variables: Vec<Name>,
    /// Whether they are set with `=`.
    pub is_assignment: bool,
    pub commands: Vec<Command>,
}

/// A function and its arguments, or a single value.
#[derive(Debug)]
pub struct Command {
    pub span: Span,
    /// Never empty. The first is the function.
    pub operands: Vec<Operand>,
}

/// A term with the fields that follow it. `.a.b` is [`Term::Dot`] with two fields.
#[derive(Debug)]
pub struct Operand {
    pub span: Span,
    pub term: Term,
    pub fields: Vec<Name>,
}

#[derive(Debug)]
pub enum Term {
    Dot,
    Nil,
    /// A string, a number or a boolean.
    Constant(Value),
    Variable(Name),
    Function(&'static Function),
    UnknownFunction(Name),
    /// A pipeline in parentheses.
    Group(Box<Pipeline>),
}

/// The name of a variable with its `$`, of a field without its dot, or of a function.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: Box<str>,
    pub span: Span,
}

impl Keyword {
    const ALL: [Self; 10] = [
        Self::If,
        Self::End,
        Self::With,
        Self::Range,
        Self::Else,
        Self::Define,
        Self::Block,
        Self::Template,
        Self::Break,
        Self::Continue,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::If => "if",
            Self::With => "with",
            Self::Range => "range",
            Self::Else => "else",
            Self::End => "end",
            Self::Define => "define",
            Self::Block => "block",
            Self::Template => "template",
            Self::Break => "break",
            Self::Continue => "continue",
        }
    }

    fn of(word: &[u8]) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|keyword| keyword.as_str().as_bytes() == word)
    }
}

impl fmt::Display for Keyword {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}
