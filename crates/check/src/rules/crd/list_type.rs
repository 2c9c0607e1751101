use std::collections::{HashMap, HashSet};

use super::FIELD;
use super::examples::with_properties;
use super::structural::require_type;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidListType,
    severity: Severity::Error,
    explanation: "A list of type `map` holds objects, and its keys are scalar fields that are required or have a \
        default. A `set` holds scalars or atomic values. Neither has nullable items.",
    bad: with_properties!(
        "
          fruit:
            type: array
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [name]
            items:
              type: object
              properties:
                name: {type: string}
"
    ),
    good: with_properties!(
        "
          fruit:
            type: array
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [name]
            items:
              type: object
              required: [name]
              properties:
                name: {type: string}
"
    ),
};

const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_TYPE: &str = "x-kubernetes-map-type";
const KEYS: &str = "x-kubernetes-list-map-keys";

pub(super) static HOOKS: &[Hook] = &[
    on("JSONSchemaProps.x-kubernetes-map-type", |cx, map_type| {
        cx.one_of(map_type, &["atomic", "granular"]);
        require_type(cx, cx.owner(), "object");
    }),
    on("JSONSchemaProps.x-kubernetes-list-map-keys", |cx, keys| {
        if !keys.is_empty() {
            let list_type = cx.require(cx.owner(), LIST_TYPE, &["map"]);
            cx.one_of(list_type, &["map"]);
        }
    }),
    on("JSONSchemaProps.x-kubernetes-list-type", |cx, list_type| {
        let schema = cx.owner();
        cx.one_of(list_type, &["atomic", "map", "set"]);
        require_type(cx, schema, "array");
        let Some(item) = schema.get("items").filter(|item| item.value() == Value::Map) else {
            return;
        };
        match list_type.as_str() {
            Some("set") => check_set(cx, item),
            Some("map") => check_map(cx, schema, item),
            _ => return,
        }
        cx.exclude_interim(
            non_zero_at(item, "nullable"),
            "cannot be set on the items of a `set` or `map` list",
        );
    }),
];

fn check_set<'a>(cx: &mut Context<'a>, item: Node<'a>) {
    let granularity = match string_at(item, "type") {
        "object" => cx.require(item, MAP_TYPE, &["atomic"]),
        "array" => item.get(LIST_TYPE),
        _ => None,
    };
    cx.one_of(granularity, &["atomic"]);
}

fn check_map<'a>(cx: &mut Context<'a>, schema: Node<'a>, item: Node<'a>) {
    require_type(cx, item, "object");
    let Some(keys) = cx
        .require(schema, KEYS, &[])
        .filter(|_| string_at(item, "type") == "object")
    else {
        return;
    };
    cx.unique(keys.items(), "key");
    let Some(properties) = cx.require(item, "properties", &[]) else {
        return;
    };
    let fields: HashMap<_, _> = properties.entries().map(|field| (field.name(), field)).collect();
    let required: HashSet<_> = items_at(item, "required").filter_map(Node::as_str).collect();
    for (key, name) in keys.items().filter_map(|key| Some((key, key.as_str()?))) {
        let Some(field) = fields.get(name) else {
            let choices = properties
                .entries()
                .take(64)
                .map(|field| field.name().to_owned())
                .collect();
            let finding = Finding::on_span(
                RULE.id(),
                key.headline(),
                format!("The items have no field {}.", backticked(name)),
            );
            cx.push(finding.with_cause(Cause::NotAmong { node: key, choices }));
            continue;
        };
        let mut cause = Cause::Other;
        let demand = if matches!(string_at(field.value, "type"), "array" | "object") {
            "be a scalar"
        } else if is_true(field.value, "nullable") {
            "not be nullable"
        } else if !required.contains(name) && field.value.get("default").is_none() {
            if item.get("required").is_none() {
                cause = Cause::MissingField {
                    parent: item,
                    path: "required".into(),
                    values: Vec::new(),
                };
            }
            "be required or have a default"
        } else {
            continue;
        };
        let message = format!("{} is a key of the list, so it must {demand}.", backticked(name));
        cx.push(
            Finding::on_span(RULE.id(), key.headline(), message)
                .label(field.key.span(), "the field")
                .with_cause(cause),
        );
    }
}

pub(super) static CASES: &[Case] = &[
    bad(FIELD, "x-kubernetes-map-type: merge").reported_as(RuleCode::InvalidEnum),
    bad(FIELD, "x-kubernetes-list-type: atomic").reported_as(RuleCode::InvalidEnum),
    lacks(FIELD, "type: array, x-kubernetes-list-type: set, items: {type: object}"),
    good(
        FIELD,
        "type: array, x-kubernetes-list-type: set, items: {type: object, x-kubernetes-map-type: atomic}",
    ),
    bad(
        FIELD,
        "type: array, x-kubernetes-list-type: set, items: {type: string, nullable: true}",
    ),
    lacks(FIELD, "type: array, x-kubernetes-list-type: map, items: {type: object}"),
    lacks(
        FIELD,
        "type: array, x-kubernetes-list-map-keys: [a], items: {type: object}",
    ),
    bad(
        FIELD,
        "type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], \
        items: {type: object, properties: {zone: {type: string}}}",
    ),
    good(
        FIELD,
        "type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], \
        items: {type: object, properties: {a: {type: integer, default: 0}}}",
    ),
];
