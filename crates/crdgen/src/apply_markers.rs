//! Applies the markers on a type or a field to its schema.

use manifix_crd::{ExternalDocumentation, JsonSchemaProps, ValidationRule};
use serde_json::{Value, json};

use crate::index::{DeclaredType, Index};
use crate::markers::catalog::{Choice, Effect, Keyword, Needs};
use crate::markers::{self, ParsedMarker};
use crate::output::Origin;
use crate::report::Report;
use crate::rules::bad_marker::Fault as BadMarker;
use crate::rules::marker_mismatch::Fault as Mismatch;
use crate::schema::Schema;
use crate::syntax::{identifier, string_literal};

const LIST_TYPES: &[&str] = &["map", "set", "atomic"];
const MAP_TYPES: &[&str] = &["atomic", "granular"];
const RULE_REASONS: &[&str] = &[
    "FieldValueInvalid",
    "FieldValueForbidden",
    "FieldValueRequired",
    "FieldValueDuplicate",
];

/// Why a marker cannot be applied.
enum Refusal {
    BadMarker(BadMarker),
    Mismatch(Mismatch),
}

impl From<BadMarker> for Refusal {
    fn from(fault: BadMarker) -> Self {
        Self::BadMarker(fault)
    }
}

impl From<Mismatch> for Refusal {
    fn from(fault: Mismatch) -> Self {
        Self::Mismatch(fault)
    }
}

/// Reports each marker that cannot be applied. They are in `file`, and `constants` are the values for `+k8s:enum`.
pub(crate) fn apply(
    markers: &[ParsedMarker],
    file: usize,
    constants: &[String],
    schema: &mut Schema,
    report: &mut Report,
) {
    let mut ordered: Vec<_> = markers.iter().collect();
    ordered.sort_by_cached_key(|marker| (marker.is_for_items, marker.definition.position()));
    // A type that could not be read has its own diagnostic, and no marker can be said not to fit it.
    let is_type_unknown = schema.keywords.x_preserve_unknown_fields;

    for marker in ordered {
        if marker.definition.effect == Effect::NotEmpty {
            forbid_empty(schema);
            continue;
        }
        let span = marker.marker.span;
        let target = if marker.is_for_items {
            schema.items.as_mut().map(|items| &mut items.keywords)
        } else {
            Some(&mut schema.keywords)
        };
        let outcome = target.ok_or(Mismatch::ItemsWithoutList.into()).and_then(|props| {
            let earlier_rules = props.x_validations.len();
            apply_one(marker, constants, props)?;
            if let Some(rule) = props.x_validations.get_mut(earlier_rules) {
                rule.marker = Some(report.rule_markers.len());
                report.rule_markers.push(Origin { file, span });
            }
            Ok(())
        });
        match outcome {
            Err(Refusal::BadMarker(fault)) => report.push(file, fault.at(span)),
            Err(Refusal::Mismatch(fault)) if !is_type_unknown => report.push(file, fault.at(span)),
            _ => {}
        }
    }
}

/// The values of the string constants that are declared with a type, sorted.
pub(crate) fn constants_of(index: &Index, DeclaredType { source, decl }: DeclaredType) -> Vec<String> {
    let mut values = Vec::new();
    for spec in index.packages[source.package].constants() {
        if spec.typ.as_ref().and_then(identifier) == Some(decl.name()) {
            values.extend(spec.values.iter().filter_map(string_literal));
        }
    }
    // controller-gen sorts them as JSON, closing quote and all.
    values.sort_by_cached_key(|value| format!("{value}\""));
    values
}

fn apply_one(marker: &ParsedMarker, constants: &[String], props: &mut JsonSchemaProps) -> Result<(), Refusal> {
    let value = &marker.value;
    let text = value.as_str().unwrap_or_default();
    match marker.definition.effect {
        Effect::Set(keyword, needs) => {
            check_type(marker, needs, props)?;
            let is_fraction = value.as_f64().is_some_and(|number| number.fract() != 0.0);
            if needs == Needs::Number && props.type_name() == "integer" && is_fraction {
                return Err(Mismatch::FractionOnInteger.into());
            }
            set_keyword(props, keyword, value);
        }
        // In a marker, `{}` is both the empty map and the empty list.
        Effect::Default if props.type_name() == "array" && *value == json!({}) => props.default = Some(json!([])),
        Effect::Default => props.default = Some(value.clone()),
        Effect::JsonDefault => set_json_default(props, text.trim())?,
        Effect::Title => props.title = value.as_str().ok_or(BadMarker::TitleNotString)?.to_owned(),
        Effect::ExternalDocs => {
            let docs = ExternalDocumentation::from_json(value);
            if !docs.url.contains(':') && !docs.url.starts_with('/') {
                return Err(BadMarker::IncompleteUrl.into());
            }
            props.external_docs = Some(docs);
        }
        Effect::ListType => {
            check_type(marker, Needs::List, props)?;
            check_among(text, LIST_TYPES)?;
            props.x_list_type = text.to_owned();
        }
        Effect::ListKey if props.x_list_type != "map" => return Err(Mismatch::ListKeyWithoutMap.into()),
        // A key may be named by both forms of the marker.
        Effect::ListKey if props.x_list_map_keys.iter().any(|key| key == text) => {}
        Effect::ListKey => props.x_list_map_keys.push(text.to_owned()),
        Effect::MapType(needs) => {
            check_type(marker, needs, props)?;
            check_among(text, MAP_TYPES)?;
            props.x_map_type = text.to_owned();
        }
        Effect::Rule => {
            // The marker's arguments have the names of the rule's fields.
            let rule = ValidationRule::from_json(value);
            if !rule.reason.is_empty() {
                check_among(&rule.reason, RULE_REASONS)?;
            }
            props.x_validations.push(rule);
        }
        Effect::Immutable => props
            .x_validations
            .push(ValidationRule::new("self == oldSelf", "field is immutable")),
        Effect::Choice(choice) => {
            let fields: Vec<_> = markers::strings(value).collect();
            if fields.iter().any(|field| field.contains('.')) {
                return Err(BadMarker::NestedChoice.into());
            }
            if !fields.is_empty() {
                props.x_validations.push(choice_rule(choice, &fields));
            }
        }
        Effect::ConstantEnum if constants.is_empty() => return Err(Mismatch::EnumWithoutConstants.into()),
        Effect::ConstantEnum => {
            props.r#type = Some("string".into());
            props.r#enum = Some(constants.iter().map(|constant| constant.as_str().into()).collect());
        }
        Effect::NotEmpty | Effect::OfKind(_) | Effect::LookedUp | Effect::OtherGenerator => {}
    }
    Ok(())
}

/// Sets a least size of 1, unless there is one. controller-gen takes any other named type for a struct.
fn forbid_empty(schema: &mut Schema) {
    let props = &mut schema.keywords;
    let least_size = match props.type_name() {
        "string" => &mut props.min_length,
        "array" => &mut props.min_items,
        "object" => &mut props.min_properties,
        _ if schema.reference.is_some() => &mut props.min_properties,
        _ => return,
    };
    least_size.get_or_insert(1.into());
}

/// `value` has the kind that the catalog gives for the marker. `false` and the empty string unset a keyword, as in Go.
fn set_keyword(props: &mut JsonSchemaProps, keyword: Keyword, value: &Value) {
    let text = value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let number = value.as_number().cloned();
    let flag = value.as_bool().unwrap_or_default();
    match keyword {
        Keyword::Type => props.r#type = text,
        Keyword::Format => props.format = text.unwrap_or_default(),
        Keyword::Nullable => props.nullable = true,
        Keyword::Example => props.example = Some(value.clone()),
        Keyword::Enum => props.r#enum = value.as_array().cloned(),
        Keyword::Minimum => props.minimum = number,
        Keyword::Maximum => props.maximum = number,
        Keyword::ExclusiveMinimum => props.exclusive_minimum = flag,
        Keyword::ExclusiveMaximum => props.exclusive_maximum = flag,
        Keyword::MultipleOf => props.multiple_of = number,
        Keyword::MinLength => props.min_length = number,
        Keyword::MaxLength => props.max_length = number,
        Keyword::Pattern => props.pattern = text,
        Keyword::MinItems => props.min_items = number,
        Keyword::MaxItems => props.max_items = number,
        Keyword::UniqueItems => props.unique_items = flag,
        Keyword::MinProperties => props.min_properties = number,
        Keyword::MaxProperties => props.max_properties = number,
        Keyword::EmbeddedResource => props.x_embedded_resource = true,
        Keyword::IntOrString => props.x_int_or_string = true,
        Keyword::PreserveUnknownFields => props.x_preserve_unknown_fields = true,
    }
}

fn set_json_default(props: &mut JsonSchemaProps, text: &str) -> Result<(), BadMarker> {
    // controller-gen does not follow a `ref(…)` to its constant.
    if text.starts_with("ref(") || text == "null" {
        return Ok(());
    }
    let default = serde_json::from_str(text).map_err(|_| BadMarker::DefaultNotJson)?;
    props.default = Some(default);
    Ok(())
}

/// The rule that controller-gen writes for a `…OneOf` marker.
fn choice_rule(choice: Choice, fields: &[&str]) -> ValidationRule {
    let tests: Vec<_> = fields.iter().map(|field| format!("has(self.{field})")).collect();
    let terms: Vec<_> = tests.iter().map(|test| format!("({test}?1:0)")).collect();
    let count = terms.join("+");
    let (rule, amount, verb) = match choice {
        Choice::AtMost => (format!("{count} <= 1"), "at most", "may"),
        Choice::Exactly => (format!("{count} == 1"), "exactly", "must"),
        Choice::AtLeast => (tests.join("||"), "at least", "must"),
    };
    let message = format!("{amount} one of the fields in [{}] {verb} be set", fields.join(" "));
    ValidationRule::new(rule, message)
}

fn check_among(value: &str, allowed: &'static [&'static str]) -> Result<(), BadMarker> {
    if allowed.contains(&value) {
        Ok(())
    } else {
        Err(BadMarker::NotAmong(allowed))
    }
}

fn check_type(marker: &ParsedMarker, needs: Needs, props: &JsonSchemaProps) -> Result<(), Mismatch> {
    let found = props.type_name();
    let (fits, wanted) = match needs {
        Needs::Nothing => return Ok(()),
        Needs::Number => (matches!(found, "integer" | "number"), "integer"),
        Needs::Text => (found == "string" || props.x_int_or_string, "string"),
        Needs::List => (found == "array", "array"),
        Needs::Object => (found == "object", "object"),
        Needs::Struct => (matches!(found, "object" | ""), "object"),
    };
    if fits {
        return Ok(());
    }
    Err(Mismatch::WrongType {
        marker: marker.definition.name,
        is_for_items: marker.is_for_items,
        wanted,
        found: props.r#type.clone(),
    })
}
