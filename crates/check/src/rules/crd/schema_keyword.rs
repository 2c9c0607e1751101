use super::examples::with_properties;
use super::{FIELD, is_strict};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::UnsupportedKeyword,
    severity: Severity::Error,
    explanation: "The schema of a custom resource is a subset of JSON Schema. It has no `$ref`, `definitions`, \
        `patternProperties`, `dependencies` or `uniqueItems`, one schema for all `items`, and not both `properties` \
        and `additionalProperties`.",
    bad: with_properties!(
        "
          fruit:
            type: array
            items: {type: string}
            uniqueItems: true
"
    ),
    good: with_properties!(
        "
          fruit:
            type: array
            items: {type: string}
            x-kubernetes-list-type: set
"
    ),
};

const UNSUPPORTED: &str = "is not supported in the schema of a custom resource";

pub(super) static HOOKS: &[Hook] = &[on("JSONSchemaProps", |cx, schema| {
    for entry in schema.entries().filter(|entry| !entry.value.is_null()) {
        let value = entry.value;
        match entry.name() {
            "type" if is_strict(cx) && !value.is_empty() => {
                cx.one_of(value, &["array", "boolean", "integer", "number", "object", "string"]);
            }
            "$ref" => cx.forbid_interim(value, &format!("{UNSUPPORTED}. Write the schema out in its place")),
            "additionalItems" | "dependencies" => cx.forbid_interim(value, UNSUPPORTED),
            "id" | "definitions" | "patternProperties" if !value.is_empty() => cx.forbid_interim(value, UNSUPPORTED),
            "$schema" if !value.is_empty() && is_strict(cx) => cx.forbid_interim(value, UNSUPPORTED),
            "uniqueItems" if value.as_bool() == Some(true) => {
                cx.forbid_interim(value, &format!("{UNSUPPORTED}. Use `x-kubernetes-list-type: set`"));
            }
            "items" if value.items().len() > 0 => {
                cx.forbid_interim(value, "must be one schema for all items, not a list")
            }
            "additionalProperties" if value.as_bool() != Some(true) && non_zero_at(schema, "properties").is_some() => {
                cx.exclude_interim(value, "cannot go with `properties`");
            }
            "x-kubernetes-preserve-unknown-fields" if value.as_bool() == Some(false) => {
                cx.refuse(value, "must be `true` or absent");
            }
            _ => {}
        }
    }
})];

pub(super) static CASES: &[Case] = &[
    bad(FIELD, "type: int").reported_as(RuleCode::InvalidEnum),
    bad(FIELD, "$ref: '#/definitions/a'"),
    bad(FIELD, "properties: {a: {type: string}}, additionalProperties: false"),
    good(FIELD, "properties: {a: {type: string}}, additionalProperties: true"),
    bad(FIELD, "type: array, items: [{type: string}]"),
    bad(FIELD, "x-kubernetes-preserve-unknown-fields: false"),
];
