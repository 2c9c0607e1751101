//! Why a template stopped.

use manifix_diagnostic::FileSpan;

use crate::syntax::SyntaxProblem;
use crate::{Kind, Limit, Origin, Parameter, Step, Value, ValuePath};

pub type Result<T> = std::result::Result<T, Box<Error>>;

/// Each span is `None` where the text is in no file.
#[derive(Clone, Debug)]
pub struct Error {
    pub problem: Problem,
    /// The operand or the command at fault.
    pub span: Option<FileSpan>,
    /// The action that it is in.
    pub action: Option<FileSpan>,
    /// The calls that led there, from the innermost outwards.
    pub calls: Vec<Step>,
    /// Where the offending value is written.
    pub value: Option<FileSpan>,
    /// The key of the tracked data whose absence gave the offending value.
    pub absent: Option<ValuePath>,
    pub(crate) culprit: Origin,
    pub(crate) has_span: bool,
    pub(crate) has_action: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A template, or a string that is run as one, does not parse.
    Syntax(SyntaxProblem),
    /// Evaluation reached a part that did not parse. The template's own errors tell why.
    Unparsed,
    /// `nearest` is a defined name that differs by a slip.
    UnknownTemplate {
        name: String,
        nearest: Option<String>,
    },
    UndefinedVariable(String),
    /// `path` is nil, so it has no `field`. It is given as written, such as `.Values.image`.
    NilPointer {
        path: String,
        field: String,
    },
    /// `path` is neither a map nor a struct with that field.
    NoField {
        path: String,
        field: String,
        found: Kind,
    },
    /// `position` counts the arguments from 1. What a pipe brings is the last.
    WrongType {
        function: &'static str,
        position: usize,
        expected: Parameter,
        found: Kind,
    },
    ArgumentCount {
        function: &'static str,
        expected: usize,
        is_variadic: bool,
        found: usize,
    },
    /// Something that is not a function was given arguments. It is given as written.
    NotAFunction(String),
    NilAsCommand,
    NotIterable(Kind),
    /// A `range` over a number with two variables.
    NoIndexOfNumber,
    Incomparable(Kind, Kind),
    /// A value that the template demands is not there. It holds the template's own message.
    Required(String),
    /// The template gave up. It holds the template's own message.
    Failed(String),
    Function {
        name: &'static str,
        failure: Failure,
    },
    Limit(Limit),
}

/// Why a function refused arguments of the right number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// It cannot work on this sort of value. `expected` is such as "a list".
    Unsupported {
        expected: &'static str,
        found: Kind,
    },
    OutOfRange(i64),
    DivisionByZero,
    /// A key was put into a nil map.
    NilMap,
    /// `text` is not what it must be. `expected` is such as "a version".
    Malformed {
        expected: &'static str,
        text: String,
    },
}

impl Error {
    /// Notes the value that is to blame.
    #[must_use]
    pub fn blaming(mut self: Box<Self>, value: &Value) -> Box<Self> {
        self.value = value.span();
        self.culprit = value.origin;
        self
    }

    /// The innermost place in a file: its own, or else that of a call.
    pub fn nearest_span(&self) -> Option<FileSpan> {
        self.span.or_else(|| self.calls.iter().find_map(|call| call.span))
    }
}

impl Problem {
    /// The error for this problem, with the value that is to blame.
    pub fn blaming(self, value: &Value) -> Box<Error> {
        Box::<Error>::from(self).blaming(value)
    }
}

impl From<Problem> for Box<Error> {
    fn from(problem: Problem) -> Self {
        Box::new(Error {
            problem,
            span: None,
            action: None,
            calls: Vec::new(),
            value: None,
            absent: None,
            culprit: Origin::Unknown,
            has_span: false,
            has_action: false,
        })
    }
}

impl From<Limit> for Box<Error> {
    fn from(limit: Limit) -> Self {
        Problem::Limit(limit).into()
    }
}
