//! Guesses what was meant where an expression does not compile.

use manifix_cel::escaping::unescape;
use manifix_cel::{Environment, Error, ErrorKind, SyntaxError, Type};
use manifix_check::spelling::similar_names;
use manifix_diagnostic::Span;

/// The distance between names that differ by a whole word.
const WORD_DISTANCE: usize = 3;

/// What other languages write, and what CEL has for it.
type Habits = &'static [(&'static str, &'static str)];

const OPERATORS: Habits = &[
    ("=", "=="),
    ("===", "=="),
    ("!==", "!="),
    ("<>", "!="),
    ("=<", "<="),
    ("=>", ">="),
    ("&", "&&"),
    ("and", "&&"),
    ("AND", "&&"),
    ("|", "||"),
    ("or", "||"),
    ("OR", "||"),
];

const FUNCTIONS: Habits = &[
    ("any", "exists"),
    ("some", "exists"),
    ("every", "all"),
    ("count", "size"),
    ("len", "size"),
    ("length", "size"),
    ("float", "double"),
    ("str", "string"),
    ("hasPrefix", "startsWith"),
    ("hasSuffix", "endsWith"),
    ("lower", "lowerAscii"),
    ("toLower", "lowerAscii"),
    ("toLowerCase", "lowerAscii"),
    ("upper", "upperAscii"),
    ("toUpper", "upperAscii"),
    ("toUpperCase", "upperAscii"),
    ("strip", "trim"),
];

const VARIABLES: Habits = &[
    ("self", "object"),
    ("oldSelf", "oldObject"),
    ("object", "self"),
    ("oldObject", "oldSelf"),
    ("this", "self"),
    ("nil", "null"),
    ("None", "null"),
];

/// The text to put in place of a part of the expression. It needs no escaping in any style of string.
#[derive(Clone, Hash)]
pub(super) struct Suggestion {
    pub(super) span: Span,
    pub(super) text: String,
}

pub(super) fn suggest(error: &Error, source: &str, environment: &Environment) -> Option<Suggestion> {
    let token = error.span.of(source);
    let text = match &error.kind {
        ErrorKind::Syntax(SyntaxError::Unexpected) => translate(OPERATORS, token)?.to_owned(),
        ErrorKind::UnknownVariable { in_scope } => variable(token, in_scope, environment)?,
        ErrorKind::UnknownFunction { known } => meant(token, FUNCTIONS, known)?.to_owned(),
        ErrorKind::UnknownField { fields, .. } => return field(error.span, source, fields),
        ErrorKind::NoFields { .. } if token == "size" || translate(FUNCTIONS, token) == Some("size") => "size()".into(),
        // A rule on a field is often written as if it stood on the object.
        ErrorKind::NoFields { owner, found } if !found.starts_with("list") => {
            let text = owner.of(source).to_owned();
            let is_applicable = matches!(text.as_str(), "self" | "oldSelf") && !source[..owner.start].ends_with("has(");
            let span = owner.cover(error.span);
            return is_applicable.then_some(Suggestion { span, text });
        }
        _ => return None,
    };
    Some(Suggestion { span: error.span, text })
}

fn translate(habits: Habits, written: &str) -> Option<&'static str> {
    habits
        .iter()
        .find(|(foreign, _)| *foreign == written)
        .map(|&(_, own)| own)
}

/// The one of `known` that `written` is another language's word for, or a typo of.
fn meant<'a>(written: &str, habits: Habits, known: &[&'a str]) -> Option<&'a str> {
    let translated = translate(habits, written).filter(|own| known.contains(own));
    // A word may have been left off, but `namespace` is no way to write `name`.
    let is_plausible = |&(distance, name): &(usize, &str)| distance < WORD_DISTANCE || name.len() >= written.len();
    let mut similar = similar_names(written, known.iter().copied()).into_iter();
    translated.or_else(|| Some(similar.find(is_plausible)?.1))
}

fn variable(written: &str, in_scope: &[String], environment: &Environment) -> Option<String> {
    let fields_of = |owner| environment.variable(owner).map(Type::field_names).unwrap_or_default();
    let owners = ["self", "variables", "device", "request"];
    if let Some(owner) = owners.into_iter().find(|owner| fields_of(owner).contains(&written)) {
        return Some(format!("{owner}.{written}"));
    }
    if matches!(written, "spec" | "metadata" | "status") && environment.variable("object").is_some() {
        return Some(format!("object.{written}"));
    }
    let mut known: Vec<&str> = in_scope.iter().map(String::as_str).collect();
    known.extend(["true", "false", "null"]);
    match meant(written, VARIABLES, &known) {
        Some(name) => Some(name.to_owned()),
        None => Some(format!("self.{}", meant(written, &[], &fields_of("self"))?)),
    }
}

fn field(span: Span, source: &str, fields: &[String]) -> Option<Suggestion> {
    let rest = &source[span.start..];
    let replace = |length, field: &String| Suggestion {
        span: Span::new(span.start, span.start + length),
        text: field.clone(),
    };
    // `self.max-age` is read as a subtraction.
    for field in fields {
        let property = unescape(field);
        if property != *field && property.len() >= span.len() && rest.starts_with(&property) {
            return Some(replace(property.len(), field));
        }
    }
    let known: Vec<&str> = fields.iter().map(String::as_str).collect();
    if let Some(similar) = meant(span.of(source), &[], &known) {
        return Some(replace(span.len(), &similar.to_owned()));
    }
    // In a rule on `spec`, `self.spec.replicas` has one step too many.
    let after_dot = source[span.end..].strip_prefix('.')?;
    let next = after_dot
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .next()?;
    let field = fields.iter().find(|field| *field == next)?;
    Some(replace(span.len() + 1 + next.len(), field))
}
