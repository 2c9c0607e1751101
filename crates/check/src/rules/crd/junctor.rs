use super::examples::with_properties;
use super::structural::each_field;
use super::{FIELD, ROOT};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidJunctor,
    severity: Severity::Error,
    explanation: "Below `allOf`, `anyOf`, `oneOf` and `not`, a schema may only restrict values. Types, descriptions, \
        defaults and the `x-kubernetes-` keywords stand outside. The one exception is an `anyOf` of exactly `type: \
        integer` and `type: string`.",
    bad: with_properties!(
        "
          size:
            type: string
            oneOf:
            - {type: string, enum: [small, large]}
            - {pattern: \"^[0-9]+$\"}
"
    ),
    good: with_properties!(
        "
          size:
            type: string
            oneOf:
            - {enum: [small, large]}
            - {pattern: \"^[0-9]+$\"}
"
    ),
};

pub(super) static HOOKS: &[Hook] = &[on(
    "apiextensions/v1.CustomResourceValidation.openAPIV3Schema",
    |cx, root| {
        each_field(root, &mut |schema| {
            let first_of_all = items_at(schema, "allOf").next();
            let pairs =
                [Some(schema), first_of_all].map(|holder| holder?.get("anyOf").filter(|&any| is_int_or_string(any)));
            // Only at the root does the server insist that what is restricted is also declared.
            let declared = (schema == root).then_some(root);
            branches(schema).for_each(|branch| check(cx, branch, declared, &pairs));
        });
    },
)];

fn branches<'a>(schema: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    ["allOf", "anyOf", "oneOf"]
        .into_iter()
        .flat_map(move |junctor| items_at(schema, junctor))
        .chain(schema.get("not"))
}

fn is_int_or_string(any_of: Node) -> bool {
    any_of.items().all(|it| it.entries().len() == 1)
        && any_of.items().map(|it| string_at(it, "type")).eq(["integer", "string"])
}

fn check<'a>(cx: &mut Context<'a>, branch: Node<'a>, declared: Option<Node<'a>>, pairs: &[Option<Node<'a>>]) {
    if pairs
        .iter()
        .flatten()
        .any(|pair| pair.items().any(|exempt| exempt == branch))
    {
        return;
    }
    for entry in branch.entries() {
        let is_set = match entry.name() {
            "default" => !entry.value.is_null(),
            "additionalProperties" => entry.value.value() == Value::Map || entry.value.as_bool() == Some(true),
            "type" | "title" | "description" | "nullable" => non_zero_at(branch, entry.name()).is_some(),
            name => name.starts_with("x-kubernetes-") && non_zero_at(branch, name).is_some(),
        };
        if is_set {
            cx.forbid_interim(entry.value, "cannot stand below `allOf`, `anyOf`, `oneOf` or `not`");
        }
    }
    for field in entries_at(branch, "properties") {
        let outside = declared.and_then(|declared| declared.get("properties")?.get(field.name()));
        if field.name() == "metadata" {
            cx.forbid_interim(
                field.value,
                "cannot be restricted below `allOf`, `anyOf`, `oneOf` or `not`",
            );
        } else if declared.is_some() && outside.is_none() {
            cx.forbid_interim(
                field.value,
                "is restricted here, so it must also be declared under `properties` outside",
            );
        }
        check(cx, field.value, outside, pairs);
    }
    if let Some(item) = branch.get("items") {
        check(cx, item, declared.and_then(|declared| declared.get("items")), pairs);
    }
    branches(branch).for_each(|inner| check(cx, inner, declared, pairs));
}

pub(super) static CASES: &[Case] = &[
    good(
        FIELD,
        "type: null, x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]",
    ),
    good(
        FIELD,
        "type: null, x-kubernetes-int-or-string: true, allOf: [{anyOf: [{type: integer}, {type: string}]}]",
    ),
    bad(
        FIELD,
        "type: null, x-kubernetes-int-or-string: true, anyOf: [{type: integer}]",
    ),
    bad(FIELD, "not: {properties: {a: {description: b}}}"),
    good(FIELD, "oneOf: [{properties: {a: {enum: [b]}}}]"),
    bad(ROOT, "oneOf: [{properties: {a: {enum: [b]}}}]"),
];
