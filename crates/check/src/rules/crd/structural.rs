use super::examples::with_properties;
use super::{FIELD, is_strict};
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

pub(super) static HOOKS: &[Hook] = &[on("CustomResourceValidation.openAPIV3Schema", |cx, root| {
    if is_strict(cx) {
        check_header(cx, root);
        each_field(root, &mut |schema| check(cx, schema));
    }
})];

/// Visits `schema` and those of the fields and items below it, but not what `anyOf` and its like hold.
pub(super) fn each_field<'a>(schema: Node<'a>, visit: &mut dyn FnMut(Node<'a>)) {
    if matches!(schema.value(), Value::Map | Value::Null) {
        visit(schema);
        let others = ["items", "additionalProperties"]
            .into_iter()
            .filter_map(|keyword| schema.get(keyword));
        entries_at(schema, "properties")
            .map(|entry| entry.value)
            .chain(others)
            .for_each(|below| each_field(below, visit));
    }
}

fn check<'a>(cx: &mut Context<'a>, schema: Node<'a>) {
    if is_true(schema, INT_OR_STRING) {
        cx.exclude_interim(
            non_zero_at(schema, PRESERVE).or(non_zero_at(schema, EMBEDDED)),
            &format!("cannot go with `{INT_OR_STRING}`"),
        );
    } else if let Some(flag) = non_zero_at(schema, EMBEDDED) {
        require_type(cx, schema, "object");
        cx.exclude_interim(
            schema.get("additionalProperties"),
            "cannot be set on an embedded resource",
        );
        if !is_true(schema, PRESERVE) && non_zero_at(schema, "properties").is_none() {
            cx.forbid_interim(flag, &format!("needs `properties`, or `{PRESERVE}: true`"));
        }
        check_header(cx, schema);
    } else if !is_true(schema, PRESERVE) && schema.get("$ref").is_none() {
        let shapes = [
            ("properties", "object"),
            ("additionalProperties", "object"),
            ("items", "array"),
        ];
        let implied = shapes
            .into_iter()
            .find(|(keyword, _)| schema.get(keyword).is_some())
            .map(|(_, name)| name);
        cx.require(schema, "type", implied.as_slice());
    }
    if string_at(schema, "type") == "array" {
        cx.require(schema, "items", &[]);
    }
}

/// The fields that every Kubernetes object has.
fn check_header<'a>(cx: &mut Context<'a>, resource: Node<'a>) {
    for entry in entries_at(resource, "properties") {
        match entry.name() {
            "apiVersion" | "kind" => require_type(cx, entry.value, "string"),
            "metadata" => require_type(cx, entry.value, "object"),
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
