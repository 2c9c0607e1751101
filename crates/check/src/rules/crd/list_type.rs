use std::collections::{HashMap, HashSet};

use manifix_yaml::Entry;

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
const MAP_KEYS: &str = "x-kubernetes-list-map-keys";

/// Of the fields that an unknown key could have meant, `repair` is given no more, so that a huge schema stays fast.
const MAX_CHOICES: usize = 64;

#[derive(Hash)]
enum Fault<'a> {
    NullableItems,
    UnknownKey { name: &'a str },
    NonScalarKey { name: &'a str },
    NullableKey { name: &'a str },
    OptionalKey { name: &'a str },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::NullableItems => format!("{subject} cannot be set on the items of a `set` or `map` list."),
            Self::UnknownKey { name } => format!("The items have no field {}.", backticked(name)),
            Self::NonScalarKey { name } => {
                format!("{} is a key of the list, so it must be a scalar.", backticked(name))
            }
            Self::NullableKey { name } => {
                format!("{} is a key of the list, so it must not be nullable.", backticked(name))
            }
            Self::OptionalKey { name } => {
                format!(
                    "{} is a key of the list, so it must be required or have a default.",
                    backticked(name)
                )
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("JSONSchemaProps.x-kubernetes-map-type", check_map_type),
    on("JSONSchemaProps.x-kubernetes-list-map-keys", check_list_is_map),
    on("JSONSchemaProps.x-kubernetes-list-type", check_list_type),
];

fn check_map_type<'a>(cx: &mut Context<'a>, map_type: Node<'a>) {
    cx.one_of(map_type, &["atomic", "granular"]);
    require_type(cx, cx.owner(), "object");
}

fn check_list_is_map<'a>(cx: &mut Context<'a>, keys: Node<'a>) {
    if !keys.is_empty() {
        let list_type = cx.require(cx.owner(), LIST_TYPE, &["map"]);
        cx.one_of(list_type, &["map"]);
    }
}

fn check_list_type<'a>(cx: &mut Context<'a>, list_type: Node<'a>) {
    let schema = cx.owner();
    cx.one_of(list_type, &["atomic", "map", "set"]);
    require_type(cx, schema, "array");
    let Some(item) = schema.get("items").filter(|item| item.value() == Value::Map) else {
        return;
    };
    match list_type.as_str() {
        Some("set") => check_set_list(cx, item),
        Some("map") => check_map_list(cx, schema, item),
        _ => return,
    }
    cx.exclude(non_zero_at(item, "nullable"), Fault::NullableItems);
}

/// Objects and lists in a set must be atomic. A list is so by default, and an object is not.
fn check_set_list<'a>(cx: &mut Context<'a>, item: Node<'a>) {
    let merge_type = match string_at(item, "type") {
        "object" => cx.require(item, MAP_TYPE, &["atomic"]),
        "array" => item.get(LIST_TYPE),
        _ => None,
    };
    cx.one_of(merge_type, &["atomic"]);
}

fn check_map_list<'a>(cx: &mut Context<'a>, schema: Node<'a>, item: Node<'a>) {
    require_type(cx, item, "object");
    let Some(keys) = cx.require(schema, MAP_KEYS, &[]) else {
        return;
    };
    if string_at(item, "type") != "object" {
        return;
    }
    cx.unique(keys.items(), "key");
    let Some(properties) = cx.require(item, "properties", &[]) else {
        return;
    };

    let fields: HashMap<_, _> = properties.entries().map(|field| (field.name(), field)).collect();
    let required: HashSet<_> = items_at(item, "required").filter_map(Node::as_str).collect();
    for key in keys.items() {
        let Some(name) = key.as_str() else { continue };
        match fields.get(name) {
            Some(&field) => check_key_field(cx, key, field, item, &required),
            None => report_unknown_key(cx, key, name, properties),
        }
    }
}

fn report_unknown_key<'a>(cx: &mut Context<'a>, key: Node<'a>, name: &'a str, properties: Node<'a>) {
    let fields = properties.entries().take(MAX_CHOICES);
    let choices = fields.map(|field| field.name().to_owned()).collect();
    let finding = cx.finding(key, Fault::UnknownKey { name });
    cx.push(finding.with_cause(Cause::NotAmong { node: key, choices }));
}

/// `field` is the property of `item` that `key` names, and `required` is what `item` requires.
fn check_key_field<'a>(
    cx: &mut Context<'a>,
    key: Node<'a>,
    field: Entry<'a>,
    item: Node<'a>,
    required: &HashSet<&str>,
) {
    let name = field.name();
    let fault = if matches!(string_at(field.value, "type"), "array" | "object") {
        Fault::NonScalarKey { name }
    } else if is_true(field.value, "nullable") {
        Fault::NullableKey { name }
    } else if !required.contains(name) && field.value.get("default").is_none() {
        Fault::OptionalKey { name }
    } else {
        return;
    };
    let cause = match fault {
        Fault::OptionalKey { .. } if item.get("required").is_none() => Cause::MissingField {
            parent: item,
            path: "required".into(),
            values: Vec::new(),
        },
        _ => Cause::Other,
    };
    let finding = cx.finding(key, fault).with_cause(cause);
    cx.push(finding.label(field.key.span(), "the field"));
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
