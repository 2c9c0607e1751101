use super::examples::with_properties;
use super::{ROOT, VERSION};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidRootSchema,
    severity: Severity::Error,
    explanation: "The root of a custom resource's schema is an object with named fields. Of `metadata` it may only \
        restrict `name` and `generateName`. With a `status` subresource, the root takes few keywords: not `anyOf` or \
        `oneOf`, for one.",
    bad: with_properties!(
        "
          metadata:
            type: object
            properties:
              namespace: {type: string, maxLength: 20}
"
    ),
    good: with_properties!(
        "
          metadata:
            type: object
            properties:
              name: {type: string, maxLength: 20}
"
    ),
};

/// With one of these at the root, the server could not validate `.status` apart from the rest of the object.
const FORBIDDEN_WITH_STATUS: &[&str] = &[
    "allOf",
    "anyOf",
    "default",
    "enum",
    "maxProperties",
    "minProperties",
    "not",
    "oneOf",
    "x-kubernetes-embedded-resource",
    "x-kubernetes-int-or-string",
    "x-kubernetes-map-type",
];

#[derive(Hash)]
enum Fault {
    KeywordAtRoot,
    KeywordWithStatus,
    DefaultForHeaderField,
    RestrictsMetadata,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::KeywordAtRoot => format!("{subject} cannot be set at the root of the schema."),
            Self::KeywordWithStatus => {
                format!("{subject} cannot be set at the root when there is a `status` subresource.")
            }
            Self::DefaultForHeaderField => format!("{subject} cannot be set for `apiVersion`, `kind` or `metadata`."),
            Self::RestrictsMetadata => format!(
                "{subject} cannot be set here: of `metadata`, a schema may only restrict `name` and `generateName`."
            ),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on(
    "apiextensions/v1.CustomResourceValidation.openAPIV3Schema",
    check_root,
)];

fn check_root<'a>(cx: &mut Context<'a>, root: Node<'a>) {
    cx.one_of(non_zero_at(root, "type"), &["object"]);
    let forbidden = non_zero_at(root, "nullable").or(root.get("additionalProperties"));
    cx.exclude(forbidden, Fault::KeywordAtRoot);

    if has_status_subresource(cx) {
        for keyword in FORBIDDEN_WITH_STATUS {
            cx.exclude(non_zero_at(root, keyword), Fault::KeywordWithStatus);
        }
    }
    for field in entries_at(root, "properties") {
        if matches!(field.name(), "apiVersion" | "kind") {
            cx.exclude(field.value.get("default"), Fault::DefaultForHeaderField);
        }
    }
    if let Some(metadata) = root.at("properties.metadata") {
        check_metadata(cx, metadata);
    }
}

fn has_status_subresource(cx: &Context) -> bool {
    let version = cx.enclosing("CustomResourceDefinitionVersion");
    version.is_some_and(|version| version.at("subresources.status").is_some())
}

fn check_metadata<'a>(cx: &mut Context<'a>, metadata: Node<'a>) {
    for field in entries_at(metadata, "properties") {
        cx.exclude(field.value.get("default"), Fault::DefaultForHeaderField);
    }
    let other_keyword = metadata.entries().find(|keyword| {
        let is_allowed = matches!(keyword.name(), "type" | "properties" | "example" | "externalDocs");
        !is_allowed && non_zero_at(metadata, keyword.name()).is_some()
    });
    let other_field = entries_at(metadata, "properties").find(|field| !matches!(field.name(), "name" | "generateName"));
    if let Some(first) = other_keyword.or(other_field) {
        cx.forbid(first.value, Fault::RestrictsMetadata);
    }
}

pub(super) static CASES: &[Case] = &[
    bad(ROOT, "type: string").reported_as(RuleCode::InvalidEnum),
    bad(ROOT, "nullable: true"),
    bad(ROOT, "properties: null, additionalProperties: {type: string}"),
    bad(ROOT, "properties: {metadata: {type: object, description: Standard}}"),
    bad(ROOT, "properties: {kind: {type: string, default: Pet}}"),
    good(ROOT, "anyOf: [{required: [spec]}]"),
    bad(
        VERSION,
        "subresources: {status: {}}, schema: {openAPIV3Schema: {anyOf: [{required: [spec]}]}}",
    ),
];
