//! Why an expression does not compile, or gives no value.

use manifix_diagnostic::Span;
use manifix_goregex::PatternError;
use manifix_schema::Version;

/// The first fault in an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The token to blame. It is empty only if the expression has no token at all.
    pub span: Span,
    pub kind: ErrorKind,
}

impl Error {
    pub(crate) fn new(span: Span, kind: ErrorKind) -> Self {
        Self { span, kind }
    }

    pub(crate) fn syntax(span: Span, error: SyntaxError) -> Self {
        Self::new(span, ErrorKind::Syntax(error))
    }
}

/// Types are given as CEL writes them, such as `list(string)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    Syntax(SyntaxError),
    UnknownVariable {
        in_scope: Vec<String>,
    },
    /// `known` are the functions that are called in the same way: with a receiver, or without one.
    UnknownFunction {
        known: Vec<&'static str>,
    },
    UnknownType,
    /// `owner` is the span of what the field is read from.
    UnknownField {
        owner: Span,
        fields: Vec<String>,
    },
    /// A field is read from a value of a type that has none.
    NoFields {
        owner: Span,
        found: String,
    },
    /// The function or operator takes no such arguments. A receiver is the first of them.
    NoOverload {
        function: String,
        is_method: bool,
        found: Vec<String>,
        signatures: Vec<&'static str>,
    },
    WrongType {
        expected: String,
        found: String,
    },
    /// The whole expression has another type than its place needs.
    WrongResult {
        expected: String,
        found: String,
    },
    NotIterable {
        found: String,
    },
    /// A list or a map is written with members of different types.
    MixedLiteral {
        first: String,
        found: String,
    },
    /// The server takes this in new expressions only from a later release on.
    TooNew {
        since: Version,
    },
    /// A conversion, such as `duration()`, fails on the constant that it is given.
    BadConstant {
        function: String,
    },
    BadPattern(PatternError),
    BadFormat(FormatError),
    /// The expression may be valid, but it is past a limit of this crate or builds a protobuf message.
    Unsupported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SyntaxError {
    Empty,
    /// A token, or a character that starts none, cannot stand here.
    Unexpected,
    /// The expression ends after this token, which needs something to follow.
    Unfinished,
    UnclosedBracket,
    UnclosedString,
    BadEscape,
    NumberOutOfRange,
    ReservedWord,
    /// A `?` has no `:`.
    MissingElse,
    /// The argument of `has` is not a field.
    HasWithoutField,
    /// A macro such as `all` does not start with the names of its variables, or has the wrong number of arguments.
    BadMacro,
}

/// What is wrong with the template of `format`, or with the values for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FormatError {
    BadClause,
    Count { clauses: usize, values: usize },
    WrongType { verb: char },
}

/// Why a program gives no value. But for the last two, it fails on the server too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Failure {
    MissingKey(String),
    IndexOutOfBounds,
    DivisionByZero,
    Overflow,
    /// `value()` of an optional that has none.
    NoValue,
    /// The function or operator has no overload for the types that the values turn out to have.
    NoOverload(String),
    /// The function cannot do its work with these values.
    BadArgument(String),
    /// The [`Budget`](crate::Budget) is used up.
    OverBudget,
    /// This crate cannot tell what the server would make of it.
    Unsupported,
}

impl Failure {
    pub(crate) fn no_overload(function: &str) -> Self {
        Self::NoOverload(function.to_owned())
    }

    pub(crate) fn bad_argument(function: &str) -> Self {
        Self::BadArgument(function.to_owned())
    }
}
