//! What Kubernetes adds to JSON Schema: defaults, pruning, embedded resources and list keys.

use std::collections::HashMap;

use serde_json::{Map, Value as Json};

use crate::Props;
use crate::props::HEADER;
use crate::violation::{Problem, Step, Violation};

/// Also drops each null that its field does not allow.
pub(crate) fn apply_defaults(value: &mut Json, props: Props) {
    if let Some(default) = props.default().filter(|_| value.is_null() && !props.flag("nullable")) {
        *value = default.clone();
    }
    match value {
        Json::Object(entries) => {
            for (name, default) in props
                .properties()
                .filter_map(|(name, field)| Some((name, field.default()?)))
            {
                entries.entry(name).or_insert_with(|| default.clone());
            }
            entries.retain(|key, value| {
                let Some(member) = props.member(key) else { return true };
                apply_defaults(value, member);
                !value.is_null() || member.flag("nullable")
            });
        }
        Json::Array(items) if let Some(item) = props.items() => {
            items.iter_mut().for_each(|value| apply_defaults(value, item));
        }
        _ => {}
    }
}

pub(crate) fn check(value: &Json, props: Props, is_resource: bool, found: &mut Vec<Violation>) {
    let mut walk = Walk {
        path: Vec::new(),
        found,
    };
    match value {
        Json::Object(entries) if is_resource => walk.object(entries, props, true, props.is_open()),
        _ => walk.value(value, props, false),
    }
}

struct Walk<'a> {
    path: Vec<Step>,
    found: &'a mut Vec<Violation>,
}

impl Walk<'_> {
    fn value(&mut self, value: &Json, props: Props, in_open_list: bool) {
        let is_open = in_open_list || props.is_open();
        match value {
            Json::Object(entries) => self.object(entries, props, props.is_embedded(), is_open),
            Json::Array(items) => {
                self.duplicates(items, props);
                let Some(item) = props.items() else { return };
                for (index, value) in items.iter().enumerate() {
                    self.below(Step::Index(index), |walk| walk.value(value, item, is_open));
                }
            }
            _ => {}
        }
    }

    fn object(&mut self, entries: &Map<String, Json>, props: Props, is_resource: bool, is_open: bool) {
        for (key, value) in entries
            .iter()
            .filter(|(key, _)| !(is_resource && HEADER.contains(&key.as_str())))
        {
            self.below(Step::Key(key.clone()), |walk| match props.member(key) {
                Some(member) => walk.value(value, member, false),
                None if is_open || props.text("type") != "object" => {}
                None => walk.report(Problem::UnknownField),
            });
        }
        if props.is_embedded() {
            self.header(
                entries,
                "apiVersion",
                "must be a version, or a group and a version",
                |text| text.matches('/').count() < 2,
            );
            self.header(
                entries,
                "kind",
                "must be a letter and then letters, digits and `-`",
                |text| {
                    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
                },
            );
        }
    }

    fn header(&mut self, entries: &Map<String, Json>, name: &str, predicate: &str, holds: fn(&str) -> bool) {
        match entries.get(name).and_then(Json::as_str) {
            None | Some("") => self.report(Problem::MissingField(name.to_owned())),
            Some(text) if holds(text) => {}
            Some(_) => self.below(Step::Key(name.to_owned()), |walk| {
                walk.report(Problem::Constraint(predicate.into()))
            }),
        }
    }

    fn duplicates(&mut self, items: &[Json], props: Props) {
        let keys = match props.text("x-kubernetes-list-type") {
            "set" => Vec::new(),
            "map" => props
                .list("x-kubernetes-list-map-keys")
                .iter()
                .filter_map(Json::as_str)
                .collect(),
            _ => return,
        };
        let mut seen = HashMap::new();
        for (index, item) in items.iter().enumerate() {
            let identity = if keys.is_empty() {
                vec![item]
            } else {
                keys.iter().map(|&key| &item[key]).collect()
            };
            let first = *seen.entry(identity).or_insert(index);
            if first != index {
                let keys = keys.iter().map(|&key| key.to_owned()).collect();
                self.below(Step::Index(index), |walk| {
                    walk.report(Problem::Duplicate { first, keys })
                });
            }
        }
    }

    fn below(&mut self, step: Step, visit: impl FnOnce(&mut Self)) {
        self.path.push(step);
        visit(self);
        self.path.pop();
    }

    fn report(&mut self, problem: Problem) {
        self.found.push(Violation::new(&self.path, problem));
    }
}
