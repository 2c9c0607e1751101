use manifix_yaml::Entry;

use super::examples::with_properties;
use super::{FIELD, is_v1};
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

const TYPES: &[&str] = &["array", "boolean", "integer", "number", "object", "string"];

#[derive(Hash)]
enum Fault {
    Unsupported,
    Reference,
    UniqueItems,
    ListOfItemSchemas,
    AdditionalWithProperties,
    PreserveUnknownFieldsIsFalse,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        const UNSUPPORTED: &str = "is not supported in the schema of a custom resource";
        match self {
            Self::Unsupported => format!("{subject} {UNSUPPORTED}."),
            Self::Reference => format!("{subject} {UNSUPPORTED}. Write the schema out in its place."),
            Self::UniqueItems => format!("{subject} {UNSUPPORTED}. Use `x-kubernetes-list-type: set`."),
            Self::ListOfItemSchemas => format!("{subject} must be one schema for all items, not a list."),
            Self::AdditionalWithProperties => format!("{subject} cannot go with `properties`."),
            Self::PreserveUnknownFieldsIsFalse => format!("{subject} must be `true` or absent."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("JSONSchemaProps", check_schema)];

fn check_schema<'a>(cx: &mut Context<'a>, schema: Node<'a>) {
    for keyword in schema.entries() {
        if !keyword.value.is_null() {
            check_keyword(cx, schema, keyword);
        }
    }
}

fn check_keyword<'a>(cx: &mut Context<'a>, schema: Node<'a>, keyword: Entry<'a>) {
    let value = keyword.value;
    match keyword.name() {
        "type" if !value.is_empty() && is_v1(cx) => cx.one_of(value, TYPES),
        "$ref" => cx.forbid(value, Fault::Reference),
        "additionalItems" | "dependencies" => cx.forbid(value, Fault::Unsupported),
        "id" | "definitions" | "patternProperties" if !value.is_empty() => cx.forbid(value, Fault::Unsupported),
        "$schema" if !value.is_empty() && is_v1(cx) => cx.forbid(value, Fault::Unsupported),
        "uniqueItems" if value.as_bool() == Some(true) => cx.forbid(value, Fault::UniqueItems),
        "items" if value.items().len() > 0 => cx.forbid(value, Fault::ListOfItemSchemas),
        "additionalProperties" if value.as_bool() != Some(true) && non_zero_at(schema, "properties").is_some() => {
            cx.exclude(value, Fault::AdditionalWithProperties);
        }
        "x-kubernetes-preserve-unknown-fields" if value.as_bool() == Some(false) => {
            cx.report(value, Fault::PreserveUnknownFieldsIsFalse);
        }
        _ => {}
    }
}

pub(super) static CASES: &[Case] = &[
    bad(FIELD, "type: int").reported_as(RuleCode::InvalidEnum),
    bad(FIELD, "$ref: '#/definitions/a'"),
    bad(FIELD, "properties: {a: {type: string}}, additionalProperties: false"),
    good(FIELD, "properties: {a: {type: string}}, additionalProperties: true"),
    bad(FIELD, "type: array, items: [{type: string}]"),
    bad(FIELD, "x-kubernetes-preserve-unknown-fields: false"),
];
