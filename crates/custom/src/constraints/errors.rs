//! Turns the errors of `jsonschema` into [`FieldError`]s.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::paths::LocationSegment;
use manifix_crd::JsonSchemaProps;
use serde_json::Value as Json;

use crate::error::{Constraint, FieldError, NotChecked, PathSegment, Problem};

/// `root` is the schema that the validator was compiled from.
pub(super) fn to_field_error(error: &ValidationError, root: &JsonSchemaProps) -> FieldError {
    let problem = match error.kind() {
        Kind::Required { property } => Problem::MissingField(property.as_str().unwrap_or_default().into()),
        // See `disable_bad_patterns`.
        Kind::FalseSchema => Problem::NotChecked(NotChecked::PatternTooLarge),
        _ => {
            let Unmet { path, constraint } = unmet_constraint(error, root);
            return FieldError {
                path,
                problem: Problem::Constraint(constraint),
            };
        }
    };
    FieldError {
        path: instance_path(error),
        problem,
    }
}

/// A constraint that the value at `path` does not meet.
struct Unmet {
    path: Vec<PathSegment>,
    constraint: Constraint,
}

fn unmet_constraint(error: &ValidationError, root: &JsonSchemaProps) -> Unmet {
    if let Kind::AnyOf { context } | Kind::OneOfNotValid { context } = error.kind()
        && let Some(unmet) = unmet_in_nearest_branches(context, root)
    {
        return unmet;
    }
    let schema = failing_schema(error, root).unwrap_or(JsonSchemaProps::empty());
    let constraint = match error.kind() {
        Kind::OneOfMultipleValid { .. } => several_branches(error.instance(), schema),
        Kind::Required { property } => Constraint::Required(unquoted(property)),
        Kind::Type { .. } if schema.x_int_or_string => Constraint::IntOrString,
        Kind::Type { .. } => Constraint::Type(schema.type_name().to_owned()),
        Kind::Enum { .. } => Constraint::Enum(schema.enum_values().iter().map(unquoted).collect()),
        Kind::Format { format } => Constraint::Format(format.to_string()),
        Kind::Pattern { .. } => Constraint::Pattern(schema.pattern.clone().unwrap_or_default()),
        Kind::Minimum { limit } => Constraint::Minimum(limit.clone()),
        Kind::Maximum { limit } => Constraint::Maximum(limit.clone()),
        Kind::ExclusiveMinimum { limit } => Constraint::ExclusiveMinimum(limit.clone()),
        Kind::ExclusiveMaximum { limit } => Constraint::ExclusiveMaximum(limit.clone()),
        Kind::MultipleOf { multiple_of } => Constraint::MultipleOf(multiple_of.to_string()),
        Kind::MinLength { limit } => Constraint::MinLength(*limit),
        Kind::MaxLength { limit } => Constraint::MaxLength(*limit),
        Kind::MinItems { limit } => Constraint::MinItems(*limit),
        Kind::MaxItems { limit } => Constraint::MaxItems(*limit),
        Kind::MinProperties { limit } => Constraint::MinProperties(*limit),
        Kind::MaxProperties { limit } => Constraint::MaxProperties(*limit),
        other => Constraint::Keyword(other.keyword().to_owned()),
    };
    Unmet {
        path: instance_path(error),
        constraint,
    }
}

/// Most uses of `oneOf` choose between fields. If the value has several of those, they are named.
fn several_branches(value: &Json, schema: &JsonSchemaProps) -> Constraint {
    let required = schema.one_of.iter().flat_map(|branch| &branch.required);
    let present: Vec<_> = required.filter(|name| value.get(name).is_some()).cloned().collect();
    if present.len() >= 2 {
        Constraint::ExclusiveFields(present)
    } else {
        Constraint::SeveralBranches
    }
}

/// What keeps a value from the branches of `anyOf` or `oneOf` that it was probably meant for.
fn unmet_in_nearest_branches(branches: &[Vec<ValidationError>], root: &JsonSchemaProps) -> Option<Unmet> {
    let least_distance = branches.iter().map(|errors| BranchDistance::of(errors)).min()?;
    let nearest = branches
        .iter()
        .filter(|errors| BranchDistance::of(errors) == least_distance);
    let mut first_errors = nearest.filter_map(|errors| errors.first());

    let Unmet { path, constraint } = unmet_constraint(first_errors.next()?, root);
    let mut alternatives = vec![constraint];
    for error in first_errors {
        let other = unmet_constraint(error, root);
        if other.path == path {
            alternatives.push(other.constraint);
        }
    }
    let constraint = if alternatives.len() == 1 {
        alternatives.remove(0)
    } else {
        Constraint::AnyOf(alternatives)
    };
    Some(Unmet { path, constraint })
}

/// How far a value is from fitting a branch. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BranchDistance {
    /// A branch that wants another value for a field such as `type` is about other objects altogether.
    wants_other_value: bool,
    error_count: usize,
}

impl BranchDistance {
    fn of(errors: &[ValidationError]) -> Self {
        Self {
            wants_other_value: errors
                .iter()
                .any(|error| matches!(error.kind(), Kind::Enum { .. } | Kind::Not { .. })),
            error_count: errors.len(),
        }
    }
}

fn instance_path(error: &ValidationError) -> Vec<PathSegment> {
    let convert = |segment| match segment {
        LocationSegment::Property(key) => PathSegment::Key(key.into()),
        LocationSegment::Index(index) => PathSegment::Index(index),
    };
    error.instance_path().segments().map(convert).collect()
}

/// The schema that holds the keyword of `error`, found by the JSON pointer to that keyword.
fn failing_schema<'a>(error: &ValidationError, root: &'a JsonSchemaProps) -> Option<&'a JsonSchemaProps> {
    let (pointer, _keyword) = error.schema_path().as_str().rsplit_once('/').unwrap_or_default();
    let mut tokens = pointer.split('/').skip(1);
    let mut schema = root;
    while let Some(keyword) = tokens.next() {
        schema = match keyword {
            "properties" => schema.property(&tokens.next()?.replace("~1", "/").replace("~0", "~"))?,
            "items" => schema.items()?,
            "additionalProperties" => schema.map_values()?,
            "not" => schema.not.as_deref()?,
            "allOf" => schema.all_of.get(tokens.next()?.parse::<usize>().ok()?)?,
            "anyOf" => schema.any_of.get(tokens.next()?.parse::<usize>().ok()?)?,
            "oneOf" => schema.one_of.get(tokens.next()?.parse::<usize>().ok()?)?,
            _ => return None,
        };
    }
    Some(schema)
}

/// A string as it is, and any other value as JSON.
fn unquoted(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
