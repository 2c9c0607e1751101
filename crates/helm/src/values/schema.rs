//! Holds the values of each chart against its `values.schema.json`.

use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::paths::LocationSegment;
use jsonschema::{ValidationError, Validator};
use manifix_diagnostic::FileSpan;
use manifix_template::{Data, Segment, Value, ValuePath};
use serde_json::Value as Json;

use crate::chart::Chart;
use crate::limits::MAX_SCHEMA_VIOLATIONS;
use crate::{ChartInfo, Fault, Problem, SchemaProblem};

pub(crate) struct Schema {
    validator: Result<Validator, Problem>,
    json: Json,
}

impl Schema {
    pub(crate) fn compile(bytes: &[u8]) -> Self {
        let mut json: Json = match serde_json::from_slice(bytes) {
            Ok(json) => json,
            Err(error) => {
                let validator = Err(Problem::BadSchema(error.to_string()));
                let json = Json::Null;
                return Self { validator, json };
            }
        };
        normalize_dialect(&mut json);
        let validator = jsonschema::options()
            .offline()
            .build(&json)
            .map_err(|error| match error.kind() {
                Kind::Referencing(_) => Problem::SchemaNotChecked,
                // Go's patterns are not quite those of JSON Schema.
                Kind::Format { .. } => Problem::SchemaNotChecked,
                _ => Problem::BadSchema(error.to_string()),
            });
        Self { validator, json }
    }
}

/// Helm takes `http://json-schema.org/schema` for the newest draft, and does not tell `http` from `https`.
fn normalize_dialect(schema: &mut Json) {
    let Some(schema) = schema.as_object_mut() else { return };
    let Some(Json::String(dialect)) = schema.get_mut("$schema") else {
        return;
    };
    let address = dialect
        .trim_end_matches('#')
        .split_once("://")
        .map_or("", |(_, address)| address);
    if address == "json-schema.org/schema" {
        schema.remove("$schema");
    } else if address.starts_with("json-schema.org/draft-") {
        *dialect = format!("http://{address}#");
    } else if address.starts_with("json-schema.org/draft/") {
        *dialect = format!("https://{address}");
    }
}

pub(crate) fn validate(charts: &[&Chart], infos: &[ChartInfo], root_values: &Value, faults: &mut Vec<Fault>) {
    for (chart, info) in charts.iter().zip(infos) {
        let (Some(source), Some(values)) = (&chart.files.schema, root_values.at(&info.values_path)) else {
            continue;
        };
        let schema = source.schema();
        let validator = match &schema.validator {
            Ok(validator) => validator,
            Err(problem) => {
                faults.push(Fault::new(problem.clone(), source.first_line().or(Some(info.place))));
                continue;
            }
        };
        let instance = to_json(&values);
        if validator.is_valid(&instance) {
            continue;
        }
        let own_values = chart.files.values.as_ref().and_then(|values| values.first_line());
        for error in validator.iter_errors(&instance).take(MAX_SCHEMA_VIOLATIONS) {
            for (path, problem) in violations(&error, &schema.json, root_values, &info.values_path) {
                let span = place_of(root_values, &path, &problem)
                    .or(own_values)
                    .or(Some(info.place));
                faults.push(Fault::new(Problem::Schema { path, problem }, span));
            }
        }
    }
}

fn to_json(value: &Value) -> Json {
    match &value.data {
        Data::Bool(flag) => (*flag).into(),
        Data::Int(number, _) => (*number).into(),
        Data::Float(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => (*number as i64).into(),
        Data::Float(number) => (*number).into(),
        Data::Str(text) => text.as_str().into(),
        Data::List(list) => list.items().iter().map(to_json).collect(),
        Data::Map(map) => map
            .entries()
            .iter()
            .map(|entry| (entry.key.as_str(), to_json(&entry.value)))
            .collect(),
        _ => Json::Null,
    }
}

fn violations(
    error: &ValidationError,
    schema: &Json,
    root: &Value,
    base: &ValuePath,
) -> Vec<(ValuePath, SchemaProblem)> {
    let mut path = base.clone();
    for segment in error.instance_path() {
        // A JSON pointer does not tell the key `0` from the index.
        let is_in_list = root.at(&path).is_some_and(|parent| parent.as_list().is_some());
        path.0.push(match segment {
            LocationSegment::Index(index) if is_in_list => Segment::Index(index),
            LocationSegment::Index(index) => Segment::Key(index.to_string()),
            LocationSegment::Property(key) => Segment::Key(key.into()),
        });
    }
    let problem = match error.kind() {
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            let path_to = |key: &String| ValuePath([&path.0[..], &[Segment::Key(key.clone())]].concat());
            return unexpected
                .iter()
                .map(|key| (path_to(key), SchemaProblem::UnknownKey))
                .collect();
        }
        Kind::Required { property } => SchemaProblem::Required(property.as_str().unwrap_or_default().into()),
        Kind::Type { kind } => SchemaProblem::Type {
            expected: match kind {
                TypeKind::Single(single) => vec![single.to_string()],
                TypeKind::Multiple(several) => several.iter().map(|one| one.to_string()).collect(),
            },
            found: root.at(&path).unwrap_or(Value::NIL).kind(),
        },
        Kind::Enum { options } => {
            SchemaProblem::NotOneOf(options.as_array().into_iter().flatten().map(Json::to_string).collect())
        }
        Kind::Constant { expected_value } => SchemaProblem::NotOneOf(vec![expected_value.to_string()]),
        Kind::Pattern { pattern } => SchemaProblem::Pattern(pattern.clone()),
        other => {
            let value = schema.pointer(error.schema_path().as_str());
            SchemaProblem::Keyword {
                keyword: other.keyword().into(),
                value: value
                    .filter(|value| !value.is_object() && !value.is_array())
                    .map(Json::to_string),
            }
        }
    };
    vec![(path, problem)]
}

/// A scalar that is wrong, or else the nearest key that is written in a file.
fn place_of(root: &Value, path: &ValuePath, problem: &SchemaProblem) -> Option<FileSpan> {
    let value = root.at(path)?;
    let is_scalar_wrong = !value.is_collection() && *problem != SchemaProblem::UnknownKey;
    if let Some(span) = value.span().filter(|span| is_scalar_wrong && span.start < span.end) {
        return Some(span);
    }
    (0..path.0.len()).rev().find_map(|length| {
        let parent = root.at(&ValuePath(path.0[..length].to_vec()))?;
        match &path.0[length] {
            Segment::Key(key) => parent.as_map()?.entry(key)?.key_span(),
            Segment::Index(index) => parent.as_list()?.items().get(*index)?.span(),
        }
    })
}
