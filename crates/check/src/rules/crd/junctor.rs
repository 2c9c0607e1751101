use manifix_yaml::Entry;

use super::examples::with_properties;
use super::structural::visit_schemas;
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

#[derive(Hash)]
enum Fault {
    StructuralKeyword,
    RestrictsMetadata,
    UndeclaredField,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::StructuralKeyword => format!("{subject} cannot stand below `allOf`, `anyOf`, `oneOf` or `not`."),
            Self::RestrictsMetadata => {
                format!("{subject} cannot be restricted below `allOf`, `anyOf`, `oneOf` or `not`.")
            }
            Self::UndeclaredField => {
                format!("{subject} is restricted here, so it must also be declared under `properties` outside.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on(
    "apiextensions/v1.CustomResourceValidation.openAPIV3Schema",
    check_root,
)];

fn check_root<'a>(cx: &mut Context<'a>, root: Node<'a>) {
    visit_schemas(root, &mut |schema| {
        // Only at the root does the server insist that what is restricted is also declared.
        let declaration = if schema == root { Some(root) } else { None };
        let exempt = int_or_string_branches(schema);
        for branch in branches(schema) {
            check_branch(cx, branch, declaration, &exempt);
        }
    });
}

/// The schemas directly below the junctors of `schema`, which are `allOf`, `anyOf`, `oneOf` and `not`.
fn branches(schema: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    ["allOf", "anyOf", "oneOf"]
        .into_iter()
        .flat_map(move |junctor| items_at(schema, junctor))
        .chain(schema.get("not"))
}

/// The branches of an `anyOf: [{type: integer}, {type: string}]` in `schema` itself or in the first item of its
/// `allOf`. They alone may have a `type`.
fn int_or_string_branches(schema: Node<'_>) -> Vec<Node<'_>> {
    let mut exempt = Vec::new();
    for holder in std::iter::once(schema).chain(items_at(schema, "allOf").take(1)) {
        if let Some(any_of) = holder.get("anyOf")
            && is_int_or_string(any_of)
        {
            exempt.extend(any_of.items());
        }
    }
    exempt
}

fn is_int_or_string(any_of: Node) -> bool {
    let types = any_of.items().map(|branch| string_at(branch, "type"));
    types.eq(["integer", "string"]) && any_of.items().all(|branch| branch.entries().len() == 1)
}

/// Checks a schema below a junctor. If there is a `declaration`, which is the schema of the same value outside the
/// junctors, it must declare each field that `branch` restricts.
fn check_branch<'a>(cx: &mut Context<'a>, branch: Node<'a>, declaration: Option<Node<'a>>, exempt: &[Node<'a>]) {
    if exempt.contains(&branch) {
        return;
    }
    for keyword in branch.entries() {
        if is_structural(branch, keyword) {
            cx.forbid(keyword.value, Fault::StructuralKeyword);
        }
    }
    for field in entries_at(branch, "properties") {
        let field_declaration = declaration.and_then(|schema| schema.get("properties")?.get(field.name()));
        if field.name() == "metadata" {
            cx.forbid(field.value, Fault::RestrictsMetadata);
        } else if declaration.is_some() && field_declaration.is_none() {
            cx.forbid(field.value, Fault::UndeclaredField);
        }
        check_branch(cx, field.value, field_declaration, exempt);
    }
    if let Some(item) = branch.get("items") {
        let item_declaration = declaration.and_then(|schema| schema.get("items"));
        check_branch(cx, item, item_declaration, exempt);
    }
    for inner in branches(branch) {
        check_branch(cx, inner, declaration, exempt);
    }
}

/// Whether this keyword of `branch` is set, and does more than restrict values.
fn is_structural(branch: Node, keyword: Entry) -> bool {
    let is_non_zero = || non_zero_at(branch, keyword.name()).is_some();
    match keyword.name() {
        "default" => !keyword.value.is_null(),
        "additionalProperties" => matches!(keyword.value.value(), Value::Map | Value::Bool(true)),
        "type" | "title" | "description" | "nullable" => is_non_zero(),
        name => name.starts_with("x-kubernetes-") && is_non_zero(),
    }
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
