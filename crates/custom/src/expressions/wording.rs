//! Puts the faults of expressions into words.

use manifix_cel::{ErrorKind, FormatError, SyntaxError};
use manifix_diagnostic::wording::{backticked, list};

use super::Problem;
use super::cost::{Bound, Excess, Scope};
use crate::rules::invalid_pattern;

/// A message names the fields that there are only if they are so few.
const MAX_LISTED_FIELDS: usize = 12;

pub(super) fn message(problem: &Problem) -> String {
    match problem {
        Problem::Compile {
            kind,
            token,
            owner,
            suggestion,
        } => {
            let fault = compile_error(kind, token, owner);
            match suggestion {
                Some(suggestion) => format!("{fault} Did you mean {}?", backticked(&suggestion.text)),
                None => fault + &alternatives(kind, token, owner),
            }
        }
        Problem::Untyped => {
            "A rule needs a `type` in the schema that it stands in, and in that of any items or values. \
            Give one, or move the rule to the object around it."
                .into()
        }
        Problem::UntypedField(name) => format!(
            "Rules cannot read {}, because its schema gives no `type`.",
            backticked(name)
        ),
        Problem::Uncorrelated(path) => format!(
            "`oldSelf` cannot be used inside {}, because the server cannot tell which old item a new one was. Make it \
            a list of type `map`, with keys, or move the rule to the list.",
            backticked(path)
        ),
        Problem::TooLong { max_bytes } => {
            format!("This expression is longer than the {max_bytes} bytes that the server allows.")
        }
        Problem::TooCostly(excess) => too_costly(excess),
    }
}

fn compile_error(kind: &ErrorKind, token: &str, owner: &str) -> String {
    let shown = backticked(token);
    match kind {
        ErrorKind::Syntax(error) => format!("This is not valid CEL: {}.", syntax_error(*error, &shown)),
        ErrorKind::UnknownVariable { .. } => format!("There is no variable {shown} here."),
        ErrorKind::UnknownFunction { .. } => format!("There is no function {shown} here."),
        ErrorKind::UnknownType => format!("There is no type {shown} here."),
        ErrorKind::UnknownField { .. } => format!("{} has no field {shown}.", backticked(owner)),
        ErrorKind::NoFields { found, .. } => {
            format!(
                "{} has the type `{found}` here, and so no field {shown}.",
                backticked(owner)
            )
        }
        ErrorKind::NoOverload {
            function,
            is_method,
            found,
            ..
        } => no_overload(function, *is_method, found),
        ErrorKind::WrongType { expected, found } => {
            format!("This has the type `{found}`, where `{expected}` is needed.")
        }
        ErrorKind::WrongResult { expected, found } if found == "dyn" => {
            let remedy = match expected.as_str() {
                "bool" => " Compare it with `true`.",
                "string" => " Put it in `string()`.",
                _ => "",
            };
            format!("This must give the type `{expected}`, but its type is not known until it runs.{remedy}")
        }
        ErrorKind::WrongResult { expected, found } => {
            format!("This must give the type `{expected}`, but gives `{found}`.")
        }
        ErrorKind::NotIterable { found } => {
            format!("Only a list or a map can be looped over, and this has the type `{found}`.")
        }
        ErrorKind::MixedLiteral { first, found } => format!(
            "This has the type `{found}`, but the first of its list or map has `{first}`. Convert one, or put each in \
            `dyn()`."
        ),
        ErrorKind::TooNew { since } => format!("The server takes {shown} in this use only from Kubernetes {since} on."),
        ErrorKind::BadConstant { function } => {
            let example = match function.as_str() {
                "duration" => " It takes `h`, `m`, `s`, `ms`, `us` and `ns`, as in `1h30m`.",
                "timestamp" => " It takes a time such as `2025-01-31T09:00:00Z`.",
                _ => "",
            };
            format!("`{function}()` cannot read {shown}.{example}")
        }
        ErrorKind::BadPattern(error) => invalid_pattern::message(error),
        ErrorKind::BadFormat(FormatError::BadClause) => {
            "A `%` in this template starts no clause, such as `%s`, `%d` or `%.2f`. Write `%%` for the sign.".into()
        }
        ErrorKind::BadFormat(FormatError::Count { clauses, values }) => {
            format!("The template needs as many values as it has clauses, which is {clauses}, but is given {values}.")
        }
        ErrorKind::BadFormat(FormatError::WrongType { verb }) => {
            format!("`%{verb}` cannot format a value of this type.")
        }
        ErrorKind::Unsupported => "Not checked: this expression is too deeply nested, or builds a message.".into(),
    }
}

fn syntax_error(error: SyntaxError, token: &str) -> String {
    match error {
        SyntaxError::Empty => "it is only a comment".into(),
        SyntaxError::Unexpected => format!("{token} cannot stand here"),
        SyntaxError::Unfinished => format!("something must follow {token}"),
        SyntaxError::UnclosedBracket => format!("this {token} is never closed"),
        SyntaxError::UnclosedString => "this string is not closed on its line".into(),
        SyntaxError::BadEscape => {
            format!("{token} is no escape. In a pattern, double the backslash, or write the string as `r'...'`")
        }
        SyntaxError::NumberOutOfRange => format!("{token} is out of range"),
        SyntaxError::ReservedWord => format!("{token} is a reserved word"),
        SyntaxError::MissingElse => "this `?` needs a `:` after its first choice".into(),
        SyntaxError::HasWithoutField => "`has()` takes one field, as in `has(a.b)`. For a key, write `'b' in a`".into(),
        SyntaxError::BadMacro => format!("{token} takes the names of its variables, and then an expression"),
    }
}

fn no_overload(function: &str, is_method: bool, found: &[String]) -> String {
    match (function, found) {
        ("[]" | "[?]", [collection, key]) => format!("The type `{collection}` cannot be indexed by `{key}`."),
        ("?:", [condition, ..]) if condition != "bool" && condition != "dyn" => {
            format!("The condition before `?` has the type `{condition}`, where `bool` is needed.")
        }
        ("?:", [_, one, other]) => {
            format!("Both choices of `?` need the same type, but they have `{one}` and `{other}`.")
        }
        ("==" | "!=", [one, other]) if one == other => {
            format!("`{function}` cannot compare objects from two places in a schema. Compare their fields.")
        }
        ("==" | "!=", [one, other]) if one == "null" || other == "null" => {
            format!("`{function}` cannot compare `{one}` with `{other}`. Use `has()` to see whether a field is set.")
        }
        ("<" | "<=" | ">" | ">=", [one, _]) if one == "Quantity" || one == "Semver" => {
            format!("`{function}` cannot take a `{one}`. Use `isLessThan`, `isGreaterThan` or `compareTo`.")
        }
        (_, [one, other]) if function == "in" || !function.starts_with(char::is_alphabetic) => {
            format!("`{function}` cannot take the types `{one}` and `{other}`.")
        }
        (_, [receiver, arguments @ ..]) if is_method => {
            format!("There is no `{receiver}.{function}({})`.", arguments.join(", "))
        }
        _ => format!("There is no `{function}({})`.", found.join(", ")),
    }
}

/// A sentence on what there is instead, with a space before it. It may be empty.
fn alternatives(kind: &ErrorKind, token: &str, owner: &str) -> String {
    let listed = |names: &[String]| list(names.iter().map(String::as_str), "and");
    match kind {
        ErrorKind::UnknownVariable { in_scope }
            if token == "params" && in_scope.iter().any(|name| name == "object") =>
        {
            " Only a policy with a `paramKind` has it.".into()
        }
        ErrorKind::UnknownVariable { in_scope } => format!(" You can use {}.", listed(in_scope)),
        ErrorKind::UnknownField { fields, .. }
            if owner.ends_with(".metadata") && *fields == ["generateName", "name"] =>
        {
            " Of `metadata`, rules see only `name` and `generateName`.".into()
        }
        ErrorKind::UnknownField { .. } if owner == "variables" => {
            " A variable must be defined before it is used.".into()
        }
        ErrorKind::UnknownField { fields, .. } if (1..=MAX_LISTED_FIELDS).contains(&fields.len()) => {
            format!(" It has {}.", listed(fields))
        }
        ErrorKind::NoOverload { found, .. }
            if token == "contains" && found.iter().take(1).any(|ty| ty.starts_with("list")) =>
        {
            " For a list, write `item in list`.".into()
        }
        ErrorKind::NoOverload { signatures, .. }
            if token.starts_with(char::is_alphabetic) && token != "in" && !signatures.is_empty() =>
        {
            let calls: Vec<_> = signatures
                .iter()
                .map(|signature| signature.replace(" .", "."))
                .collect();
            format!(" There is {}.", listed(&calls))
        }
        _ => String::new(),
    }
}

fn too_costly(excess: &Excess) -> String {
    if let Some(computed) = &excess.endless {
        return format!(
            "The server cannot tell how large {} may be, and so takes the cost of this expression to be endless. {}",
            backticked(computed),
            if computed.starts_with("string(") {
                "To put a number into a text, write `'%d'.format([number])`."
            } else {
                "Read the field directly, after testing it with `has()`, or simplify the expression."
            }
        );
    }
    let estimate = match excess.scope {
        Scope::Expression => "this expression",
        Scope::Schema => "all the rules of this version, of which this one costs the most,",
    };
    let mut remedies = Vec::new();
    for Bound {
        name, keyword, is_set, ..
    } in &excess.bounds
    {
        let article = if *is_set { "a lower" } else { "a" };
        remedies.push(format!("{} {article} `{keyword}`", backticked(name)));
    }
    let remedy = if remedies.is_empty() {
        "Simplify it".into()
    } else {
        format!("Give {}", remedies.join(", and "))
    };
    format!(
        "The server estimates the cost of {estimate} at {}, and allows {}. {remedy}.",
        grouped(excess.cost),
        grouped(excess.limit)
    )
}

/// `1234567` as `1,234,567`.
fn grouped(number: u64) -> String {
    if number < 1000 {
        return number.to_string();
    }
    format!("{},{:03}", grouped(number / 1000), number % 1000)
}
