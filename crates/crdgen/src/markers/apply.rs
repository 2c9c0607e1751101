//! What markers do to a schema.

use manifix_diagnostic::Diagnostic;
use manifix_diagnostic::wording::list;
use serde_json::{Value, json};

use super::catalog::{DEFINITIONS, Needs};
use super::{Effect, Setting, without_blanks};
use crate::index::{Declared, Index, identifier, string};
use crate::rules::{bad_marker, marker_mismatch};
use crate::schema::{INT_OR_STRING, LIST_TYPE, MAP_TYPE, PRESERVE_UNKNOWN, Schema, VALIDATIONS};

const REASONS: &[&str] = &[
    "FieldValueInvalid",
    "FieldValueForbidden",
    "FieldValueRequired",
    "FieldValueDuplicate",
];

/// The values of the constants of the type that the markers are on, if they are on a type.
type Constants<'c> = &'c dyn Fn() -> Option<Vec<String>>;

/// The string constants declared with a type, sorted.
pub(crate) fn constants(index: &Index, Declared { source, decl }: Declared) -> Vec<String> {
    let specs = index.packages[source.package].constants();
    let typed = specs.filter(|spec| spec.typ.as_ref().and_then(identifier) == Some(decl.name()));
    let mut values: Vec<_> = typed.flat_map(|spec| &spec.values).filter_map(string).collect();
    // controller-gen sorts them as JSON, closing quote and all.
    values.sort_by_cached_key(|value| format!("{value}\""));
    values
}

/// Returns what is wrong with the settings that cannot be applied.
pub(crate) fn apply(settings: &[Setting], constants: Constants, schema: &mut Schema) -> Vec<Diagnostic> {
    let mut ordered: Vec<_> = settings.iter().collect();
    ordered.sort_by_cached_key(|it| {
        (
            it.is_for_items,
            DEFINITIONS.iter().position(|known| known.name == it.definition.name),
        )
    });
    // A type that could not be read has its own diagnostic, and no marker can be said not to fit it.
    let is_unknown = schema.has(PRESERVE_UNKNOWN);
    let mut faults = Vec::new();
    for setting in ordered {
        let outcome = match schema.items.as_deref_mut() {
            _ if !setting.is_for_items => apply_one(setting, constants, schema),
            Some(items) => apply_one(setting, constants, items),
            None => Err(marker_mismatch::diagnostic(
                setting,
                "An `items:` marker needs a type that is written as `[]…`.",
            )),
        };
        faults.extend(
            outcome
                .err()
                .filter(|fault| !(is_unknown && fault.code == marker_mismatch::RULE.code)),
        );
    }
    faults
}

fn apply_one(setting: &Setting, constants: Constants, schema: &mut Schema) -> Result<(), Diagnostic> {
    let value = &setting.value;
    let bad = |message: &str| Err(bad_marker::diagnostic(setting.marker.span, message));
    let mismatch = |message: &str| Err(marker_mismatch::diagnostic(setting, message));
    let one_of = |value: &Value, allowed: &[&str]| match allowed.iter().any(|choice| value == choice) {
        true => Ok(()),
        false => bad(&format!("Expected {}.", list(allowed.iter().copied(), "or"))),
    };
    match setting.definition.effect {
        Effect::Keyword(keyword, needs) => {
            require(setting, needs, schema)?;
            if needs == Needs::Number
                && schema.text("type") == "integer"
                && value.as_f64().is_some_and(|it| it.fract() != 0.0)
            {
                return mismatch("This is an integer, so its limit must be a whole number.");
            }
            schema.set(keyword, value.clone());
        }
        Effect::Flag(keyword) => schema.set(keyword, true),
        Effect::Default if schema.text("type") == "array" && *value == json!({}) => schema.set("default", json!([])),
        Effect::Default => schema.set("default", value.clone()),
        Effect::JsonDefault => match value.as_str().unwrap_or_default().trim() {
            text if text.starts_with("ref(") || text == "null" => {}
            text => match serde_json::from_str::<Value>(text) {
                Ok(default) => schema.set("default", default),
                Err(_) => return bad("`+default` takes JSON, so a string needs double quotes."),
            },
        },
        Effect::Title if value.is_string() => schema.set("title", value.clone()),
        Effect::Title => return bad("A title is a string. Put it in quotes."),
        Effect::ExternalDocs
            if value["url"]
                .as_str()
                .is_some_and(|url| url.contains(':') || url.starts_with('/')) =>
        {
            schema.set("externalDocs", without_blanks(value));
        }
        Effect::ExternalDocs => {
            return bad("`url` must be a whole address in quotes, such as `\"https://example.com\"`.");
        }
        Effect::ListType => {
            require(setting, Needs::List, schema)?;
            one_of(value, &["map", "set", "atomic"])?;
            schema.set(LIST_TYPE, value.clone());
        }
        Effect::ListKey if schema.text(LIST_TYPE) == "map" => schema.push("x-kubernetes-list-map-keys", value.clone()),
        Effect::ListKey => return mismatch("`+listMapKey` needs a list with `+listType=map`."),
        Effect::MapType(needs) => {
            require(setting, needs, schema)?;
            one_of(value, &["atomic", "granular"])?;
            schema.set(MAP_TYPE, value.clone());
        }
        Effect::Rule => {
            let mut rule = without_blanks(value);
            rule.get("reason").map_or(Ok(()), |reason| one_of(reason, REASONS))?;
            rule["rule"] = value["rule"].clone();
            schema.push(VALIDATIONS, rule);
        }
        Effect::Immutable => schema.push(
            VALIDATIONS,
            json!({"rule": "self == oldSelf", "message": "field is immutable"}),
        ),
        Effect::Choice { test, amount, verb } => {
            let fields: Vec<_> = value
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str)
                .collect();
            if fields.iter().any(|field| field.contains('.')) {
                return bad("Only the struct's own fields can be listed, not those inside them.");
            }
            let tests: Vec<_> = fields.iter().map(|field| format!("has(self.{field})")).collect();
            let rule = format!("[{}].filter(x,x==true).size() {test} 1", tests.join(","));
            let message = format!("{amount} one of the fields in [{}] {verb} be set", fields.join(" "));
            if !fields.is_empty() {
                schema.push(VALIDATIONS, json!({"rule": rule, "message": message}));
            }
        }
        Effect::ConstantEnum => match constants().filter(|values| !values.is_empty()) {
            Some(values) => *schema = std::mem::take(schema).with("type", "string").with("enum", values),
            None => return mismatch("`+k8s:enum` needs a string type with constants such as `const A Name = \"a\"`."),
        },
        Effect::OfKind | Effect::Read | Effect::Elsewhere => {}
    }
    Ok(())
}

fn require(setting: &Setting, needs: Needs, schema: &Schema) -> Result<(), Diagnostic> {
    let found = schema.text("type");
    let (fits, wanted) = match needs {
        Needs::Nothing => return Ok(()),
        Needs::Number => (matches!(found, "integer" | "number"), "integer"),
        Needs::Text => (found == "string" || schema.has(INT_OR_STRING), "string"),
        Needs::List => (found == "array", "array"),
        Needs::Object => (found == "object", "object"),
        Needs::Struct => (matches!(found, "object" | ""), "object"),
    };
    if fits {
        Ok(())
    } else {
        Err(marker_mismatch::wrong_type(setting, wanted, found))
    }
}
