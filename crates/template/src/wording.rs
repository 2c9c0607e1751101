//! Words the problems of templates, for readers who may not know Go.

use manifix_diagnostic::wording::{backticked, capitalized};

use crate::limits::{MAX_CALL_DEPTH, MAX_ITEMS, MAX_SYNTAX_DEPTH, MAX_TEXT_BYTES, MAX_VALUE_DEPTH, MAX_VARIABLES};
use crate::syntax::SyntaxProblem;
use crate::{Failure, IntType, Kind, Limit, Parameter, Problem};

/// The one of `known` that `name` is likely a slip for.
pub fn nearest_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MAX_COMPARED_BYTES: usize = 200;
    let max_distance = if name.len() > 5 { 2 } else { 1 };
    let lowercase = name.to_lowercase();
    let of_like_length = known
        .into_iter()
        .filter(|candidate| name.len() <= MAX_COMPARED_BYTES && candidate.len().abs_diff(name.len()) <= max_distance);
    let scored =
        of_like_length.map(|candidate| (strsim::osa_distance(&lowercase, &candidate.to_lowercase()), candidate));
    let (distance, nearest) = scored.min()?;
    (distance <= max_distance).then_some(nearest)
}

fn suggestion(nearest: Option<&str>) -> String {
    nearest.map_or_else(String::new, |name| format!(" Did you mean {}?", backticked(name)))
}

impl Problem {
    pub fn message(&self) -> String {
        match self {
            Self::Syntax(problem) => problem.message(),
            Self::Unparsed => "This part of the template does not parse.".into(),
            Self::UnknownTemplate { name, nearest } => {
                let hint = suggestion(nearest.as_deref());
                format!("No helper is defined with the name {}.{hint}", backticked(name))
            }
            Self::UndefinedVariable(name) => SyntaxProblem::UndefinedVariable(name.clone()).message(),
            Self::NilPointer { path, field } => format!(
                "{} is not set, so it has no {}. Set it, or test it first with `if` or `with`.",
                backticked(path),
                backticked(field)
            ),
            Self::NoField { path, field, found } => no_field(path, field, *found),
            Self::WrongType {
                function,
                position,
                expected,
                found,
            } => wrong_type(function, *position, *expected, *found),
            Self::ArgumentCount {
                function,
                expected,
                is_variadic,
                found,
            } => {
                let at_least = if *is_variadic { "at least " } else { "" };
                let noun = if *expected == 1 { "argument" } else { "arguments" };
                format!(
                    "`{function}` takes {at_least}{expected} {noun}, and is given {found}. What a `|` brings counts as the last."
                )
            }
            Self::NotAFunction(written) => format!(
                "{} is not a function, so it takes no arguments. Is a `|` or a function's name missing?",
                backticked(written)
            ),
            Self::NilAsCommand => "`nil` can only be an argument of a function.".into(),
            Self::NotIterable(found) => format!("`range` needs a list or a map, and this is {}.", found.phrase()),
            Self::NoIndexOfNumber => "A `range` over a number gives only one variable.".into(),
            Self::Incomparable(left, right) => incomparable(*left, *right),
            Self::Required(message) => format!("A required value is not set: {}", own_message(message)),
            Self::Failed(message) => format!("The template stops here: {}", own_message(message)),
            Self::Function { name, failure } => failure.message(name),
            Self::Limit(limit) => limit.message(),
        }
    }
}

/// A template's own message, on one line and with nothing invisible in it.
fn own_message(message: &str) -> String {
    const MAX_CHARS: usize = 600;
    let one_line = Vec::from_iter(message.split_whitespace()).join(" ");
    let mut shown: String = one_line.chars().filter(|c| !c.is_control()).take(MAX_CHARS).collect();
    if one_line.chars().nth(MAX_CHARS).is_some() {
        shown.push('…');
    }
    shown
}

fn no_field(path: &str, field: &str, found: Kind) -> String {
    let field = backticked(field);
    match (path, found) {
        (_, Kind::Struct) => format!("{} has no field {field}.", backticked(path)),
        (".", _) => format!(
            "Here `.` is {}, which has no {field}. Inside `range` and `with`, `$` is the top level.",
            found.phrase()
        ),
        _ => format!(
            "{} is {}, not a map, so it has no {field}.",
            backticked(path),
            found.phrase()
        ),
    }
}

fn wrong_type(function: &str, position: usize, expected: Parameter, found: Kind) -> String {
    let remedy = match (expected, found) {
        (Parameter::Str, Kind::Nil) => " Set it, or give it a `default`.",
        (Parameter::Map, Kind::Nil) => " Set it, or pass it through `default dict`.",
        (Parameter::Str, Kind::Map | Kind::List) => " Pass it through `toYaml` first.",
        (Parameter::Str, _) => " Pass it through `toString` first.",
        (Parameter::Int, Kind::Float | Kind::Int(_) | Kind::Str) => " Pass it through `int` first.",
        _ => "",
    };
    format!(
        "Argument {position} of `{function}` must be {}, and it is {}.{remedy}",
        expected.phrase(),
        found.phrase()
    )
}

fn incomparable(left: Kind, right: Kind) -> String {
    let remedy = match (left, right) {
        (Kind::Float, Kind::Int(_)) | (Kind::Int(_), Kind::Float) => {
            " Every number in a values file is a float: pass it through `int` first."
        }
        (Kind::Nil, _) | (_, Kind::Nil) => " Set it, or give it a `default`.",
        (Kind::Str, _) | (_, Kind::Str) => " Pass both through `toString` to compare them as text.",
        _ => "",
    };
    format!(
        "{} cannot be compared with {}.{remedy}",
        capitalized(left.phrase()),
        right.phrase()
    )
}

impl Failure {
    fn message(&self, function: &str) -> String {
        match self {
            Self::Unsupported { expected, found } => {
                format!("`{function}` needs {expected}, and is given {}.", found.phrase())
            }
            Self::OutOfRange(number) => format!("{number} is out of range for `{function}` here."),
            Self::DivisionByZero => format!("`{function}` divides by zero."),
            Self::NilMap => format!("`{function}` is given a map that is not set. Pass it through `default dict`."),
            Self::Malformed { expected, text } => {
                format!("`{function}` needs {expected}, and {} is not one.", backticked(text))
            }
        }
    }
}

impl Limit {
    pub fn message(self) -> String {
        match self {
            Self::SyntaxDepth => {
                format!("This is nested more than {MAX_SYNTAX_DEPTH} levels deep, which is past the limit.")
            }
            Self::Variables => format!("More than {MAX_VARIABLES} variables are in scope, which is past the limit."),
            Self::CallDepth => format!(
                "Calls and blocks nest deeper here than the limit of {MAX_CALL_DEPTH} levels, of which a call takes two. Does a helper call itself without end?"
            ),
            Self::ValueDepth => format!(
                "A value is nested more than {MAX_VALUE_DEPTH} levels deep, which is past the limit. Does a map hold itself?"
            ),
            Self::Steps => "Rendering takes more steps than the limit allows, and was stopped here.".into(),
            Self::TextBytes => format!(
                "This makes more than {} MiB of text, which is past the limit.",
                MAX_TEXT_BYTES >> 20
            ),
            Self::Items => format!("This makes more than {MAX_ITEMS} items, which is past the limit."),
        }
    }
}

impl Kind {
    /// Such as "a list".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Nil => "an unset value",
            Self::Bool => "a boolean",
            Self::Int(IntType::Int) => "an integer",
            Self::Int(IntType::Int64) => "an `int64`",
            Self::Int(IntType::Uint64) => "a `uint64`",
            Self::Int(IntType::Uint8) => "a byte",
            Self::Float => "a float",
            Self::Complex => "a complex number",
            Self::Str => "a string",
            Self::Bytes => "a list of bytes",
            Self::List => "a list",
            Self::Map => "a map",
            Self::Struct => "an object",
        }
    }
}

impl Parameter {
    fn phrase(self) -> String {
        let phrase = match self {
            Self::Any => "a value",
            Self::Bool => "a boolean",
            Self::Int => "an `int`",
            Self::Uint32 => "a whole number that is written out",
            Self::Float => "a float",
            Self::Str => "a string",
            Self::Map => "a map as `dict` makes it",
            Self::List => "a list as `list` makes it",
            Self::Named(name) => return format!("a `{name}`"),
        };
        phrase.into()
    }
}

impl SyntaxProblem {
    pub fn message(&self) -> String {
        match self {
            Self::UnclosedAction => "This `{{` is never closed with `}}`.".into(),
            Self::UnclosedComment => "This comment is never closed with `*/}}` or `*/ -}}`.".into(),
            Self::SpacedComment => {
                "A comment starts with exactly `{{/*` or `{{- /*`, and ends with `*/}}` or `*/ -}}`.".into()
            }
            Self::UnclosedString => "This quote is never closed.".into(),
            Self::UnclosedParenthesis => "This `(` is never closed.".into(),
            Self::UnclosedBlock(keyword) => format!("This `{keyword}` is never closed with `{{{{ end }}}}`."),
            Self::StrayEnd => "This `end` has no `if`, `range`, `with` or `define` to close.".into(),
            Self::StrayElse => "This `else` belongs to no `if`, `range` or `with`, or that has one already.".into(),
            Self::MismatchedElse { block, chained } => format!(
                "`else {chained}` cannot follow `{block}`. Write `else`, and then an `{chained}` with an `end` of its own."
            ),
            Self::OutsideRange(keyword) => format!("`{keyword}` is allowed only inside a `range`."),
            Self::NestedDefine => "A `define` cannot be inside another block. Move it to the top level.".into(),
            Self::DuplicateDefinition(name) => format!("This file defines {} twice.", backticked(name)),
            Self::UnknownFunction { name, known } => {
                let hint = suggestion(nearest_name(name, known.iter().copied()));
                let is_capitalized = name.starts_with(char::is_uppercase);
                match hint.is_empty() && is_capitalized {
                    true => format!("There is no function {}. A field starts with a dot.", backticked(name)),
                    false => format!("There is no function {}.{hint}", backticked(name)),
                }
            }
            Self::UndefinedVariable(name) => format!(
                "The variable {} is not defined here. It lasts from its `:=` to the `end` of that block.",
                backticked(name)
            ),
            Self::MissingValue => "A value is missing here.".into(),
            Self::MissingName => "The name of a helper, in quotes, is missing here.".into(),
            Self::MissingField => "A field's name is missing after this dot.".into(),
            Self::DashInField => "A field's name cannot hold a `-`. Use `index`, as in `index .Values \"a-b\"`.".into(),
            Self::UnspacedTrimMarker => "A `-` that trims white space needs a space between it and the action.".into(),
            Self::PipeIntoValue => "A `|` must be followed by a function.".into(),
            Self::TooManyVariables => "Only `range` sets two variables, and nothing sets more.".into(),
            Self::BadNumber => "This is not a number, or it is too large.".into(),
            Self::BadEscape => "Go does not know this backslash escape. Double the backslash, or use backticks.".into(),
            Self::SingleQuotes => "Single quotes hold one character. Write a string in double quotes.".into(),
            Self::Unexpected(found) => format!("{} is not expected here.", backticked(found)),
            Self::Limit(limit) => limit.message(),
        }
    }
}
