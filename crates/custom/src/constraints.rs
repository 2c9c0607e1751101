//! A CRD's value constraints: handed to `jsonschema`, and its errors put in the user's terms.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::paths::LocationSegment;
use jsonschema::{Draft, PatternCache, PatternOptions, PatternSyntax, ValidationError};
use manifix_check::wording::{code, list};
use manifix_schema::Version;
use serde_json::{Map, Value as Json, json};

use crate::violation::{Problem, Step, Violation};
use crate::{Props, formats, pattern};

/// These mean in a CRD what they mean in JSON Schema.
const PLAIN_KEYWORDS: &str = "enum multipleOf minLength maxLength minItems maxItems minProperties maxProperties";

pub(crate) const INT_OR_STRING: &str = "must be a whole number or a string";

/// The fields of a CRD repeat a few patterns many times over.
static PATTERNS: LazyLock<PatternCache> = LazyLock::new(PatternCache::default);

/// `None` for a schema that does not compile.
pub(crate) struct Constraints(Option<jsonschema::Validator>);

impl Constraints {
    pub(crate) fn new(schema: Props, version: Version) -> Self {
        let patterns = PatternOptions::regex().syntax(PatternSyntax::Engine).size_limit(pattern::SIZE_LIMIT);
        let mut options = jsonschema::options()
            .with_draft(Draft::Draft202012)
            .with_pattern_options(patterns)
            .with_pattern_cache(PATTERNS.clone())
            .should_validate_formats(true);
        for format in &formats::ALL {
            options = options.with_format(format.name, |text| format.takes(text));
        }
        Self(options.build(&json_schema(schema, version)).ok())
    }

    pub(crate) fn check(&self, value: &Json, schema: Props, found: &mut Vec<Violation>) {
        let Some(validator) = &self.0 else {
            let reason = "the CRD's limits and patterns are malformed, or too costly to compile";
            return found.push(Violation::new(&[], Problem::NotChecked(reason.into())));
        };
        found.extend(validator.iter_errors(value).map(|error| match error.kind() {
            Kind::Required { property } => {
                Violation::new(&path_of(&error), Problem::MissingField(property.as_str().unwrap_or_default().into()))
            }
            _ => {
                let (path, predicate) = explain(&error, schema);
                Violation { path, problem: Problem::Constraint(predicate) }
            }
        }));
    }
}

/// Keeps each keyword in its place, so that an error's path leads back into the CRD's own schema.
fn json_schema(props: Props, version: Version) -> Json {
    let mut schema = Map::new();
    let mut put = |keyword: &str, value: Option<Json>| schema.extend(value.map(|value| (keyword.to_owned(), value)));
    let convert = |nested| json_schema(nested, version);
    for keyword in PLAIN_KEYWORDS.split_whitespace() {
        put(keyword, Some(props.0[keyword].clone()).filter(|value| !value.is_null() && *value != json!([])));
    }
    for (exclusive, inclusive) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        put(if props.flag(exclusive) { exclusive } else { inclusive }, props.0.get(inclusive).cloned());
    }
    let required: BTreeSet<_> = props.list("required").iter().filter_map(Json::as_str).collect();
    put("required", Some(required.into_iter().collect()));
    put("type", types(props).map(Json::from));
    put("format", formats::named(props.text("format"), version).map(|format| format.name.into()));
    put("pattern", props.0["pattern"].as_str().and_then(|go| pattern::translate(go).ok()).map(Json::from));
    put("items", props.items().map(convert));
    put("additionalProperties", props.values().map(convert));
    put("properties", Some(props.properties().map(|(name, field)| (name, convert(field))).collect()));
    put("not", props.0["not"].is_object().then(|| convert(Props(&props.0["not"]))));
    for keyword in ["allOf", "anyOf", "oneOf"] {
        // Generators spell `x-kubernetes-int-or-string` out in these, and `type` has that covered.
        let branches = props.list(keyword);
        let says_more = !branches.is_empty() && branches.iter().all(|branch| branch.get("type").is_none());
        put(keyword, says_more.then(|| branches.iter().map(|branch| convert(Props(branch))).collect()));
    }
    schema.into()
}

fn types(props: Props<'_>) -> Option<Vec<&str>> {
    let mut types = match props.text("type") {
        _ if props.is_int_or_string() => vec!["integer", "string"],
        name @ ("array" | "boolean" | "integer" | "number" | "object" | "string") => vec![name],
        _ => return None,
    };
    types.extend(props.flag("nullable").then_some("null"));
    Some(types)
}

fn path_of(error: &ValidationError) -> Vec<Step> {
    let step = |segment| match segment {
        LocationSegment::Property(key) => Step::Key(key.into()),
        LocationSegment::Index(index) => Step::Index(index),
    };
    error.instance_path().segments().map(step).collect()
}

/// Where the fault is, and a phrase that goes on from the name of the value there.
fn explain(error: &ValidationError, schema: Props) -> (Vec<Step>, String) {
    let (holder, _) = error.schema_path().as_str().rsplit_once('/').unwrap_or_default();
    let props = Props(schema.0.pointer(holder).unwrap_or(&Json::Null));
    let counted = |count: &u64, noun: &str| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" });
    let predicate = match error.kind() {
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } if let Some(nearest) = nearest(context, schema) => {
            return nearest;
        }
        Kind::OneOfMultipleValid { .. } => {
            let required = props.list("oneOf").iter().flat_map(|branch| Props(branch).list("required"));
            let present = required.filter_map(Json::as_str).filter(|&name| error.instance().get(name).is_some());
            match list(present, "and") {
                names if names.contains(" and ") => format!("may have only one of {names}"),
                _ => "fits several of the CRD's `oneOf` forms, and may fit only one".into(),
            }
        }
        Kind::Required { property } => format!("needs {}", shown(property)),
        Kind::Type { .. } if props.is_int_or_string() => INT_OR_STRING.into(),
        Kind::Type { .. } => format!("must be of type {}", code(props.text("type"))),
        Kind::Enum { .. } => {
            let choices: Vec<_> = props.list("enum").iter().map(plain).collect();
            format!("must be {}", list(choices.iter().map(String::as_str), "or"))
        }
        Kind::Format { format } => format!("must be {}", formats::describe(format)),
        Kind::Pattern { .. } => format!("must match the pattern {}", code(props.text("pattern"))),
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
        _ => format!("is ruled out by the CRD's {}", code(error.kind().keyword())),
    };
    (path_of(error), predicate)
}

/// What stands between a value and the alternatives that it was probably meant for.
fn nearest(branches: &[Vec<ValidationError>], schema: Props) -> Option<(Vec<Step>, String)> {
    // A branch that wants another value for some `type` field is about other objects altogether.
    let distance = |errors: &Vec<ValidationError>| {
        (errors.iter().any(|error| matches!(error.kind(), Kind::Enum { .. } | Kind::Not { .. })), errors.len())
    };
    let least = branches.iter().map(distance).min()?;
    let mut faults = branches.iter().filter(|errors| distance(errors) == least).filter_map(|errors| errors.first());
    let (path, mut predicate) = explain(faults.next()?, schema);
    for (_, other) in faults.map(|error| explain(error, schema)).filter(|(place, _)| *place == path) {
        let verb =
            ["must be ", "needs "].into_iter().find(|verb| predicate.starts_with(verb) && other.starts_with(verb));
        predicate += &format!(" or {}", &other[verb.map_or(0, str::len)..]);
    }
    Some((path, predicate))
}

fn plain(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn shown(value: &Json) -> String {
    code(&plain(value))
}
