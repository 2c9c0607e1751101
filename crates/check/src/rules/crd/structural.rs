use super::examples::with_properties;
use super::{FIELD, is_v1};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::NotStructural,
    severity: Severity::Error,
    explanation: "A schema must be structural: every field has a `type`, and every array has `items`. A field without \
        a type says `x-kubernetes-int-or-string` or `x-kubernetes-preserve-unknown-fields`. An embedded resource is an \
        object that lists or preserves its fields.",
    bad: with_properties!(
        "
          template:
            type: object
            x-kubernetes-embedded-resource: true
"
    ),
    good: with_properties!(
        "
          template:
            type: object
            x-kubernetes-embedded-resource: true
            x-kubernetes-preserve-unknown-fields: true
"
    ),
};

const EMBEDDED: &str = "x-kubernetes-embedded-resource";
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";

#[derive(Hash)]
enum Fault {
    WithIntOrString,
    AdditionalPropertiesInEmbedded,
    EmbeddedWithoutFields,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::WithIntOrString => format!("{subject} cannot go with `{INT_OR_STRING}`."),
            Self::AdditionalPropertiesInEmbedded => format!("{subject} cannot be set on an embedded resource."),
            Self::EmbeddedWithoutFields => format!("{subject} needs `properties`, or `{PRESERVE}: true`."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("CustomResourceValidation.openAPIV3Schema", check_root)];

fn check_root<'a>(cx: &mut Context<'a>, root: Node<'a>) {
    if is_v1(cx) {
        check_header_fields(cx, root);
        visit_schemas(root, &mut |schema| check_schema(cx, schema));
    }
}

/// Visits `schema` and those of the fields and items below it, but none below `allOf`, `anyOf`, `oneOf` or `not`.
pub(super) fn visit_schemas<'a>(schema: Node<'a>, visit: &mut dyn FnMut(Node<'a>)) {
    if !matches!(schema.value(), Value::Map | Value::Null) {
        return;
    }
    visit(schema);
    for field in entries_at(schema, "properties") {
        visit_schemas(field.value, visit);
    }
    for keyword in ["items", "additionalProperties"] {
        if let Some(child) = schema.get(keyword) {
            visit_schemas(child, visit);
        }
    }
}

fn check_schema<'a>(cx: &mut Context<'a>, schema: Node<'a>) {
    if is_true(schema, INT_OR_STRING) {
        let conflicting = non_zero_at(schema, PRESERVE).or(non_zero_at(schema, EMBEDDED));
        cx.exclude(conflicting, Fault::WithIntOrString);
    } else if non_zero_at(schema, EMBEDDED).is_some() {
        check_embedded_resource(cx, schema);
    } else if !is_true(schema, PRESERVE) && schema.get("$ref").is_none() {
        cx.require(schema, "type", implied_type(schema).as_slice());
    }
    if string_at(schema, "type") == "array" {
        cx.require(schema, "items", &[]);
    }
}

/// The `type` that the schema's other keywords suggest.
fn implied_type(schema: Node) -> Option<&'static str> {
    if schema.get("properties").is_some() || schema.get("additionalProperties").is_some() {
        Some("object")
    } else if schema.get("items").is_some() {
        Some("array")
    } else {
        None
    }
}

fn check_embedded_resource<'a>(cx: &mut Context<'a>, schema: Node<'a>) {
    require_type(cx, schema, "object");
    cx.exclude(
        schema.get("additionalProperties"),
        Fault::AdditionalPropertiesInEmbedded,
    );
    if !is_true(schema, PRESERVE) && non_zero_at(schema, "properties").is_none() {
        cx.forbid(schema.get(EMBEDDED), Fault::EmbeddedWithoutFields);
    }
    check_header_fields(cx, schema);
}

/// If a resource's schema declares the fields that every Kubernetes object has, it must give them their usual types.
fn check_header_fields<'a>(cx: &mut Context<'a>, resource: Node<'a>) {
    for field in entries_at(resource, "properties") {
        match field.name() {
            "apiVersion" | "kind" => require_type(cx, field.value, "string"),
            "metadata" => require_type(cx, field.value, "object"),
            _ => {}
        }
    }
}

pub(super) fn require_type<'a>(cx: &mut Context<'a>, schema: Node<'a>, wanted: &str) {
    let written = cx.require(schema, "type", &[wanted]);
    cx.one_of(written, &[wanted]);
}

pub(super) static CASES: &[Case] = &[
    lacks(FIELD, "type: null, description: anything"),
    good(FIELD, "type: null, x-kubernetes-int-or-string: true"),
    good(FIELD, "type: null, x-kubernetes-preserve-unknown-fields: true"),
    bad(
        FIELD,
        "type: null, x-kubernetes-int-or-string: true, x-kubernetes-preserve-unknown-fields: true",
    ),
    lacks(FIELD, "type: array"),
    lacks(FIELD, "type: array, items: {}"),
    lacks(FIELD, "additionalProperties: {minLength: 1}"),
    good(FIELD, "properties: {kind: {type: integer}}"),
    bad(
        FIELD,
        "x-kubernetes-embedded-resource: true, properties: {kind: {type: integer}}",
    )
    .reported_as(RuleCode::InvalidEnum),
];
