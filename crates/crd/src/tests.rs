use serde_json::{Value, json};

use crate::{CustomResourceDefinition, JsonSchemaProps};

fn schema_with_every_keyword() -> Value {
    let string = json!({"type": "string"});
    let rule = json!({
        "rule": "a", "message": "b", "messageExpression": "c", "reason": "d", "fieldPath": "e",
        "optionalOldSelf": false,
    });
    json!({
        "type": "object", "format": "a", "nullable": true, "default": false,
        "title": "b", "description": "c", "example": "", "externalDocs": {"description": "d", "url": "e"},
        "enum": [], "minimum": -1, "maximum": 2.0, "exclusiveMinimum": true, "exclusiveMaximum": true,
        "multipleOf": 0.5, "minLength": 0, "maxLength": 3, "pattern": "", "minItems": 4, "maxItems": 5,
        "uniqueItems": true, "minProperties": 6, "maxProperties": 7,
        "properties": {"a": {"additionalProperties": false}}, "required": ["b", "a"], "additionalProperties": string,
        "items": string, "allOf": [string], "anyOf": [string], "oneOf": [string], "not": {},
        "x-kubernetes-embedded-resource": true, "x-kubernetes-int-or-string": true,
        "x-kubernetes-list-map-keys": ["a"], "x-kubernetes-list-type": "map", "x-kubernetes-map-type": "atomic",
        "x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-validations": [rule],
    })
}

#[test]
fn every_field_is_written_as_it_was_read() {
    let scale = json!({"specReplicasPath": ".a", "statusReplicasPath": ".b", "labelSelectorPath": ".c"});
    let column = json!({"name": "A", "type": "b", "jsonPath": ".c", "description": "d", "format": "e", "priority": 1});
    let version = json!({
        "name": "v1", "served": true, "storage": false, "deprecated": true, "deprecationWarning": "Old.",
        "schema": {"openAPIV3Schema": schema_with_every_keyword()}, "subresources": {"status": {}, "scale": scale},
        "additionalPrinterColumns": [column], "selectableFields": [{"jsonPath": ".a"}],
    });
    let names = json!({
        "kind": "A", "listKind": "AList", "plural": "as", "singular": "a", "shortNames": ["b"], "categories": ["c"],
    });
    let written = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "as.a.io", "annotations": {"a": "b"}, "labels": {"c": "d"}},
        "spec": {"group": "a.io", "names": names, "scope": "Cluster", "versions": [version]},
    });
    let crd: CustomResourceDefinition = serde_json::from_value(written.clone()).unwrap();
    assert_eq!(crd.to_json().to_string(), written.to_string());
}

#[test]
fn what_is_malformed_reads_as_absent() {
    let schema = JsonSchemaProps::from_json(&json!({
        "type": 1, "nullable": "yes", "default": null, "items": [{}], "properties": [], "additionalProperties": "no",
        "required": [1, "a"], "anyOf": [1, {"format": "b"}], "unknown": true,
    }));
    assert_eq!(
        schema.to_json(),
        json!({"required": ["a"], "anyOf": [{}, {"format": "b"}]})
    );
    assert!(!schema.has_malformed_limit);
    assert_eq!(
        CustomResourceDefinition::from_json(&json!({"spec": [1]})),
        CustomResourceDefinition::default()
    );
}

#[test]
fn a_malformed_limit_is_noted() {
    for written in [
        json!({"maxLength": "5"}),
        json!({"minimum": true}),
        json!({"enum": "a"}),
    ] {
        let schema = JsonSchemaProps::from_json(&written);
        assert!(schema.has_malformed_limit, "{written}");
        assert_eq!(schema.to_json(), json!({}));
    }
}
