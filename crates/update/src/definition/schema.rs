//! Compares the schemas of one version of a CRD, field by field.

use std::cmp::Ordering;
use std::collections::HashSet;

use manifix_crd::{HEADER_FIELDS, JsonSchemaProps};
use serde_json::{Number, Value as Json};

use super::{Break, Finder};
use crate::path::Path;

const INT_OR_STRING: &str = "int-or-string";

impl Finder<'_> {
    /// `path` leads to both schemas, each in its own CRD.
    pub(super) fn compare_schemas(&mut self, old: &JsonSchemaProps, new: &JsonSchemaProps, path: &Path) {
        if old == new {
            return;
        }
        let (old_type, new_type) = (type_of(old), type_of(new));
        if !includes(new_type, old_type) {
            let what = Break::Retyped {
                old: old_type.into(),
                new: new_type.into(),
            };
            return self.report(path.key("type"), what);
        }
        self.compare_bounds(old, new, path);
        self.compare_forms(old, new, path);
        self.compare_choices(old, new, path);
        self.compare_rules(old, new, path);
        self.compare_conditions(old, new, path);
        if let Some(default) = &old.default
            && old.default != new.default
        {
            let what = Break::DefaultChanged {
                old: text_of(default),
                new: new.default.as_ref().map(text_of),
            };
            self.report(path.key("default"), what);
        }

        self.compare_fields(old, new, path);
        if let (Some(old_items), Some(new_items)) = (old.items(), new.items()) {
            self.compare_schemas(old_items, new_items, &path.key("items"));
        }
        let takes_any_key = |schema: &JsonSchemaProps| schema.keeps_unknown_fields() || schema.map_values().is_some();
        if let (Some(old_values), Some(new_values)) = (old.map_values(), new.map_values()) {
            self.compare_schemas(old_values, new_values, &path.key("additionalProperties"));
        } else if takes_any_key(old) && !takes_any_key(new) && new_type == "object" {
            self.report(path.clone(), Break::UnknownFieldsDropped);
        }
    }

    fn compare_fields(&mut self, old: &JsonSchemaProps, new: &JsonSchemaProps, path: &Path) {
        let is_resource = self.fields.is_empty() || new.x_embedded_resource;
        let is_header = |name: &str| is_resource && HEADER_FIELDS.contains(&name);
        for (name, old_field) in old.properties() {
            self.fields.push(name.to_owned());
            let field_path = path.key("properties").key(name);
            match new.member(name) {
                Some(new_field) => self.compare_schemas(old_field, new_field, &field_path),
                None if new.keeps_unknown_fields() || is_header(name) => {}
                None => self.report(field_path, Break::FieldRemoved),
            }
            self.fields.pop();
        }
        for (index, name) in new.required.iter().enumerate() {
            let has_default = new.property(name).is_some_and(|field| field.default.is_some());
            if !old.requires(name) && !has_default && !is_header(name) {
                self.fields.push(name.clone());
                self.report(path.key("required").item(index, &Json::Null), Break::NewlyRequired);
                self.fields.pop();
            }
        }
    }

    fn compare_bounds(&mut self, old: &JsonSchemaProps, new: &JsonSchemaProps, path: &Path) {
        // With each, how a tighter bound compares to a looser one.
        let bounds = [
            ("minimum", &old.minimum, &new.minimum, Ordering::Greater),
            ("maximum", &old.maximum, &new.maximum, Ordering::Less),
            ("minLength", &old.min_length, &new.min_length, Ordering::Greater),
            ("maxLength", &old.max_length, &new.max_length, Ordering::Less),
            ("minItems", &old.min_items, &new.min_items, Ordering::Greater),
            ("maxItems", &old.max_items, &new.max_items, Ordering::Less),
            (
                "minProperties",
                &old.min_properties,
                &new.min_properties,
                Ordering::Greater,
            ),
            (
                "maxProperties",
                &old.max_properties,
                &new.max_properties,
                Ordering::Less,
            ),
        ];
        for (keyword, old_bound, new_bound, tighter) in bounds {
            let Some(new_bound) = new_bound else { continue };
            // No length or count is below zero.
            let implied = (tighter == Ordering::Greater && keyword != "minimum").then_some(0.0);
            let old_value = old_bound.as_ref().and_then(Number::as_f64).or(implied);
            if old_value.is_none() || new_bound.as_f64().partial_cmp(&old_value) == Some(tighter) {
                self.report_tightened(path, keyword, old_bound.as_ref(), new_bound);
            }
        }
        if new.exclusive_minimum && !old.exclusive_minimum && old.minimum == new.minimum {
            self.report_tightened(path, "exclusiveMinimum", None, true);
        }
        if new.exclusive_maximum && !old.exclusive_maximum && old.maximum == new.maximum {
            self.report_tightened(path, "exclusiveMaximum", None, true);
        }
        if let Some(factor) = &new.multiple_of {
            let factors = old.multiple_of.as_ref().and_then(Number::as_f64).zip(factor.as_f64());
            if factors.is_none_or(|(old_factor, new_factor)| old_factor % new_factor != 0.0) {
                self.report_tightened(path, "multipleOf", old.multiple_of.as_ref(), factor);
            }
        }
    }

    fn compare_forms(&mut self, old: &JsonSchemaProps, new: &JsonSchemaProps, path: &Path) {
        if let Some(pattern) = &new.pattern
            && old.pattern != new.pattern
        {
            self.report_tightened(path, "pattern", old.pattern.as_ref(), pattern);
        }
        let takes_any_value = matches!(new.format.as_str(), "" | "int64" | "double" | "password");
        if old.format != new.format && !takes_any_value {
            let old_format = Some(&old.format).filter(|format| !format.is_empty());
            self.report_tightened(path, "format", old_format, &new.format);
        }
        if old.nullable && !new.nullable {
            self.report_tightened(path, "nullable", Some(true), false);
        }
        let needs_unique_items = matches!(new.x_list_type.as_str(), "set" | "map");
        if needs_unique_items && old.x_list_type != new.x_list_type {
            let old_type = Some(&old.x_list_type).filter(|list_type| !list_type.is_empty());
            self.report_tightened(path, "x-kubernetes-list-type", old_type, &new.x_list_type);
        } else if needs_unique_items && old.x_list_map_keys.iter().any(|key| !new.x_list_map_keys.contains(key)) {
            let old_keys = old.x_list_map_keys.join(", ");
            self.report_tightened(
                path,
                "x-kubernetes-list-map-keys",
                Some(old_keys),
                new.x_list_map_keys.join(", "),
            );
        }
    }

    fn report_tightened<T: ToString>(&mut self, path: &Path, keyword: &'static str, old: Option<T>, new: T) {
        let what = Break::Tightened {
            keyword,
            old: old.map(|old| old.to_string()),
            new: new.to_string(),
        };
        self.report(path.key(keyword), what);
    }

    fn compare_choices(&mut self, old: &JsonSchemaProps, new: &JsonSchemaProps, path: &Path) {
        let kept: HashSet<&Json> = new.enum_values().iter().collect();
        if kept.is_empty() {
            return;
        }
        let removed = old.enum_values().iter().filter(|choice| !kept.contains(choice));
        let removed: Vec<String> = removed.map(text_of).collect();
        if old.enum_values().is_empty() {
            let choices = new.enum_values().iter().map(text_of).collect();
            self.report(path.key("enum"), Break::ChoicesIntroduced(choices));
        } else if !removed.is_empty() {
            self.report(path.key("enum"), Break::ChoicesRemoved(removed));
        }
    }

    fn compare_conditions(&mut self, old: &JsonSchemaProps, new: &JsonSchemaProps, path: &Path) {
        let has_more = |one: &[JsonSchemaProps], other: &[JsonSchemaProps]| one.iter().any(|it| !other.contains(it));
        // A further alternative allows more, and generators write those of a quantity out.
        let allows_less = |old: &[JsonSchemaProps], new: &[JsonSchemaProps]| {
            !new.is_empty() && (old.is_empty() || has_more(old, new))
        };
        let conditions = [
            ("allOf", has_more(&new.all_of, &old.all_of) && !new.x_int_or_string),
            ("anyOf", allows_less(&old.any_of, &new.any_of) && !new.x_int_or_string),
            ("oneOf", allows_less(&old.one_of, &new.one_of)),
            ("not", new.not.is_some() && old.not != new.not),
        ];
        for (keyword, is_added) in conditions {
            if is_added {
                self.report(path.key(keyword), Break::ConditionAdded(keyword));
            }
        }
    }

    /// Whether a rewritten rule is stricter cannot be told, so only further rules count. One that reads a field that is
    /// new is taken to be about that field, which no stored object has.
    fn compare_rules(&mut self, old: &JsonSchemaProps, new: &JsonSchemaProps, path: &Path) {
        let old_rules: HashSet<&str> = old.x_validations.iter().map(|rule| rule.rule.trim()).collect();
        let kept_count = new
            .x_validations
            .iter()
            .filter(|rule| old_rules.contains(rule.rule.trim()))
            .count();
        if kept_count < old_rules.len() {
            return;
        }
        for (index, rule) in new.x_validations.iter().enumerate() {
            let source = rule.rule.trim();
            let mut words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
            let reads_new_field = words.any(|word| new.property(word).is_some() && old.property(word).is_none());
            if !old_rules.contains(source) && !reads_new_field {
                let rule_path = path.key(JsonSchemaProps::VALIDATIONS_KEYWORD).item(index, &Json::Null);
                let on_one_line = source.split_whitespace().collect::<Vec<_>>().join(" ");
                self.report(rule_path, Break::RuleAdded(on_one_line));
            }
        }
    }
}

/// `any` for a schema without a type.
fn type_of(schema: &JsonSchemaProps) -> &str {
    match schema.type_name() {
        _ if schema.x_int_or_string => INT_OR_STRING,
        "" => "any",
        name => name,
    }
}

/// Whether each value of the type `narrow` is also one of `wide`.
fn includes(wide: &str, narrow: &str) -> bool {
    wide == narrow
        || matches!(
            (wide, narrow),
            ("any", _) | ("number", "integer") | (INT_OR_STRING, "integer" | "string")
        )
}

fn text_of(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
