//! Folds named types and inlined fields into the schemas that use them, settling clashes as controller-gen does.

use std::collections::btree_map::Entry;

use serde_json::Value;

use crate::Generated;
use crate::rules::marker_mismatch;
use crate::schema::{DOCUMENTATION, LIST_TYPE, MAP_TYPE, PRESERVE_UNKNOWN, Schema, VALIDATIONS};

pub(crate) fn flatten(schema: &mut Schema, out: &mut Generated) {
    for part in std::mem::take(&mut schema.all_of) {
        merge(schema, part, out);
    }
    for child in schema.children() {
        flatten(child, out);
    }
}

fn merge(into: &mut Schema, from: Schema, out: &mut Generated) {
    // An inlined field is named only by the last of its parts, but may clash in the first.
    let origin = from.origin.or(from.all_of.last().and_then(|last| last.origin));
    into.origin = origin.or(into.origin);
    for part in from.all_of {
        merge(into, part, out);
    }
    into.required.extend(from.required);
    for (name, property) in from.properties {
        match into.properties.entry(name) {
            Entry::Occupied(mut present) => {
                present.get_mut().origin = into.origin;
                merge(present.get_mut(), property, out);
            }
            Entry::Vacant(free) => drop(free.insert(property)),
        }
    }
    match (&mut into.values, from.values) {
        (Some(present), Some(values)) => merge(present, *values, out),
        (present @ None, values) => *present = values,
        (Some(_), None) => {}
    }

    // What both constrain and neither wins is kept apart, in a pair under `allOf`.
    let (mut earlier, mut later) = (Schema::default(), Schema::default());
    match (into.items.take(), from.items) {
        (first @ Some(_), second @ Some(_)) => (earlier.items, later.items) = (first, second),
        (first, second) => into.items = first.or(second),
    }
    for (keyword, value) in from
        .keywords
        .into_iter()
        .filter(|(keyword, _)| !DOCUMENTATION.contains(&keyword.as_str()))
    {
        let Some(present) = into.keywords.remove(&keyword) else {
            into.keywords.insert(keyword, value);
            continue;
        };
        let kept = match (keyword.as_str(), present, value) {
            ("type", present, value) => {
                if let Some(origin) = into.origin.filter(|_| present != value) {
                    out.report(origin.file, marker_mismatch::clash(origin.span, &present, &value));
                }
                present
            }
            ("enum", present, _) => present,
            (_, Value::Bool(true), Value::Bool(true)) => true.into(),
            (MAP_TYPE | PRESERVE_UNKNOWN, _, value) => value,
            ("format" | "pattern" | "default" | LIST_TYPE, present, value) if present == value => present,
            (VALIDATIONS, Value::Array(present), Value::Array(rules)) => rules.into_iter().chain(present).collect(),
            (_, present, value) => {
                earlier.keywords.insert(keyword.clone(), present);
                later.keywords.insert(keyword, value);
                continue;
            }
        };
        into.keywords.insert(keyword, kept);
    }
    if earlier.items.is_some() || !earlier.keywords.is_empty() {
        into.all_of.extend([earlier, later]);
    }
}
