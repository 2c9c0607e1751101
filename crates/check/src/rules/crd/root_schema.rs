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

/// The server could not judge `.status` apart from the rest under these.
const NOT_WITH_STATUS: &[&str] = &[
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

pub(super) static HOOKS: &[Hook] = &[on(
    "apiextensions/v1.CustomResourceValidation.openAPIV3Schema",
    |cx, root| {
        cx.one_of(non_zero_at(root, "type"), &["object"]);
        cx.exclude_interim(
            non_zero_at(root, "nullable").or(root.get("additionalProperties")),
            "cannot be set at the root of the schema",
        );
        if cx
            .enclosing("CustomResourceDefinitionVersion")
            .is_some_and(|version| version.at("subresources.status").is_some())
        {
            for keyword in NOT_WITH_STATUS {
                cx.exclude_interim(
                    non_zero_at(root, keyword),
                    "cannot be set at the root when there is a `status` subresource",
                );
            }
        }
        let metadata = root.at("properties.metadata");
        let names = metadata
            .into_iter()
            .flat_map(|metadata| entries_at(metadata, "properties"));
        for entry in entries_at(root, "properties")
            .filter(|entry| matches!(entry.name(), "apiVersion" | "kind"))
            .chain(names)
        {
            cx.exclude_interim(
                entry.value.get("default"),
                "cannot be set for `apiVersion`, `kind` or `metadata`",
            );
        }
        if let Some(metadata) = metadata {
            check_metadata(cx, metadata);
        }
    },
)];

fn check_metadata<'a>(cx: &mut Context<'a>, metadata: Node<'a>) {
    let keywords = metadata.entries().filter(|entry| {
        !matches!(entry.name(), "type" | "properties" | "example" | "externalDocs")
            && non_zero_at(metadata, entry.name()).is_some()
    });
    let fields = entries_at(metadata, "properties").filter(|entry| !matches!(entry.name(), "name" | "generateName"));
    if let Some(extra) = keywords.chain(fields).next() {
        cx.forbid_interim(
            extra.value,
            "cannot be set here: of `metadata`, a schema may only restrict `name` and `generateName`",
        );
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
