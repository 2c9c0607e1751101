//! Puts the errors of `jsonschema` in the user's terms.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::paths::LocationSegment;
use manifix_diagnostic::wording::{backticked, list};
use serde_json::Value as Json;

use crate::violation::Step;
use crate::{Props, formats};

pub(crate) const INT_OR_STRING: &str = "must be a whole number or a string";

pub(super) fn path_of(error: &ValidationError) -> Vec<Step> {
    let step = |segment| match segment {
        LocationSegment::Property(key) => Step::Key(key.into()),
        LocationSegment::Index(index) => Step::Index(index),
    };
    error.instance_path().segments().map(step).collect()
}

/// Where the fault is, and a phrase that goes on from the name of the value there.
pub(super) fn explain(error: &ValidationError, schema: Props) -> (Vec<Step>, String) {
    let (holder, _) = error.schema_path().as_str().rsplit_once('/').unwrap_or_default();
    let props = Props(schema.0.pointer(holder).unwrap_or(&Json::Null));
    let counted = |count: &u64, noun: &str| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" });
    let predicate = match error.kind() {
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } if let Some(nearest) = nearest(context, schema) => {
            return nearest;
        }
        Kind::OneOfMultipleValid { .. } => {
            let required = props
                .list("oneOf")
                .iter()
                .flat_map(|branch| Props(branch).list("required"));
            let present = required
                .filter_map(Json::as_str)
                .filter(|&name| error.instance().get(name).is_some());
            match present.clone().count() {
                2.. => format!("may have only one of {}", list(present, "and")),
                _ => "fits several of the CRD's `oneOf` forms, and may fit only one".into(),
            }
        }
        Kind::Required { property } => format!("needs {}", backticked(&plain(property))),
        Kind::Type { .. } if props.is_int_or_string() => INT_OR_STRING.into(),
        Kind::Type { .. } => format!("must be of type {}", backticked(props.text("type"))),
        Kind::Enum { .. } => {
            let choices: Vec<_> = props.list("enum").iter().map(plain).collect();
            format!("must be {}", list(choices.iter().map(String::as_str), "or"))
        }
        Kind::Format { format } => format!("must be {}", formats::describe(format)),
        Kind::Pattern { .. } => format!("must match the pattern {}", backticked(props.text("pattern"))),
        Kind::Minimum { limit } => format!("must be at least {limit}"),
        Kind::Maximum { limit } => format!("must be at most {limit}"),
        Kind::ExclusiveMinimum { limit } => format!("must be more than {limit}"),
        Kind::ExclusiveMaximum { limit } => format!("must be less than {limit}"),
        Kind::MultipleOf { multiple_of } => format!("must be a multiple of {multiple_of}"),
        Kind::MinLength { limit: 1 } | Kind::MinItems { limit: 1 } => "must not be empty".into(),
        Kind::MinLength { limit } => format!("must have at least {}", counted(limit, "character")),
        Kind::MaxLength { limit } => format!("must have at most {}", counted(limit, "character")),
        Kind::MinItems { limit } => format!("must have at least {}", counted(limit, "item")),
        Kind::MaxItems { limit } => format!("must have at most {}", counted(limit, "item")),
        Kind::MinProperties { limit } => format!("must have at least {}", counted(limit, "key")),
        Kind::MaxProperties { limit } => format!("must have at most {}", counted(limit, "key")),
        _ => format!("is ruled out by the CRD's {}", backticked(error.kind().keyword())),
    };
    (path_of(error), predicate)
}

/// What stands between a value and the alternatives that it was probably meant for.
fn nearest(branches: &[Vec<ValidationError>], schema: Props) -> Option<(Vec<Step>, String)> {
    // A branch that wants another value for some `type` field is about other objects altogether.
    let distance = |errors: &Vec<ValidationError>| {
        (
            errors
                .iter()
                .any(|error| matches!(error.kind(), Kind::Enum { .. } | Kind::Not { .. })),
            errors.len(),
        )
    };
    let least = branches.iter().map(distance).min()?;
    let mut faults = branches
        .iter()
        .filter(|errors| distance(errors) == least)
        .filter_map(|errors| errors.first());
    let (path, mut predicate) = explain(faults.next()?, schema);
    for (_, other) in faults
        .map(|error| explain(error, schema))
        .filter(|(place, _)| *place == path)
    {
        let verb = ["must be ", "needs "]
            .into_iter()
            .find(|verb| predicate.starts_with(verb) && other.starts_with(verb));
        predicate += &format!(" or {}", &other[verb.map_or(0, str::len)..]);
    }
    Some((path, predicate))
}

fn plain(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
