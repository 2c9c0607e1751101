//! Checks what Kubernetes adds to JSON Schema: unknown fields, embedded resources and list keys.

use std::collections::HashMap;

use manifix_crd::{HEADER_FIELDS, JsonSchemaProps};
use serde_json::{Map, Value as Json};

use crate::error::{Constraint, Duplicate, FieldError, PathSegment, Problem};

/// Checks a whole resource, whose `apiVersion`, `kind` and `metadata` need not be in the schema.
pub(crate) fn check_resource(resource: &Json, schema: &JsonSchemaProps, errors: &mut Vec<FieldError>) {
    let Some(fields) = resource.as_object() else { return };
    let allowed = AllowedFields {
        header: true,
        unknown: schema.keeps_unknown_fields(),
    };
    Walker::new(errors).visit_object(fields, schema, allowed);
}

pub(crate) fn check_value(value: &Json, schema: &JsonSchemaProps, errors: &mut Vec<FieldError>) {
    Walker::new(errors).visit(value, schema, false);
}

/// The fields that an object may have beside those of its schema.
#[derive(Clone, Copy)]
struct AllowedFields {
    header: bool,
    unknown: bool,
}

struct Walker<'a> {
    path: Vec<PathSegment>,
    errors: &'a mut Vec<FieldError>,
}

impl<'a> Walker<'a> {
    fn new(errors: &'a mut Vec<FieldError>) -> Self {
        Self {
            path: Vec::new(),
            errors,
        }
    }

    /// `list_keeps_unknown` says that the value is an item of a list that keeps unknown fields.
    fn visit(&mut self, value: &Json, schema: &JsonSchemaProps, list_keeps_unknown: bool) {
        let keeps_unknown = list_keeps_unknown || schema.keeps_unknown_fields();
        match value {
            Json::Object(fields) => {
                let allowed = AllowedFields {
                    header: schema.x_embedded_resource,
                    unknown: keeps_unknown,
                };
                self.visit_object(fields, schema, allowed);
            }
            Json::Array(items) => {
                self.check_duplicates(items, schema);
                let Some(item_schema) = schema.items() else { return };
                for (index, item) in items.iter().enumerate() {
                    self.path.push(PathSegment::Index(index));
                    self.visit(item, item_schema, keeps_unknown);
                    self.path.pop();
                }
            }
            _ => {}
        }
    }

    fn visit_object(&mut self, fields: &Map<String, Json>, schema: &JsonSchemaProps, allowed: AllowedFields) {
        for (key, value) in fields {
            if allowed.header && HEADER_FIELDS.contains(&key.as_str()) {
                continue;
            }
            self.path.push(PathSegment::Key(key.clone()));
            if let Some(member) = schema.member(key) {
                self.visit(value, member, false);
            } else if !allowed.unknown && schema.type_name() == "object" {
                self.report(Problem::UnknownField);
            }
            self.path.pop();
        }
        if schema.x_embedded_resource {
            self.check_header_field(fields, "apiVersion", is_api_version, Constraint::EmbeddedApiVersion);
            self.check_header_field(fields, "kind", is_kind, Constraint::EmbeddedKind);
        }
    }

    fn check_header_field(
        &mut self,
        fields: &Map<String, Json>,
        name: &str,
        is_valid: fn(&str) -> bool,
        constraint: Constraint,
    ) {
        let text = fields.get(name).and_then(Json::as_str).unwrap_or_default();
        if text.is_empty() {
            self.report(Problem::MissingField(name.to_owned()));
        } else if !is_valid(text) {
            self.report_on_child(PathSegment::Key(name.to_owned()), Problem::Constraint(constraint));
        }
    }

    fn check_duplicates(&mut self, items: &[Json], schema: &JsonSchemaProps) {
        let keys: &[String] = match schema.x_list_type.as_str() {
            "set" => &[],
            "map" => &schema.x_list_map_keys,
            _ => return,
        };
        let mut first_indexes = HashMap::new();
        for (index, item) in items.iter().enumerate() {
            let identity = if keys.is_empty() {
                vec![item]
            } else {
                keys.iter().map(|key| &item[key]).collect()
            };
            let first = *first_indexes.entry(identity).or_insert(index);
            if first != index {
                let duplicate = Duplicate {
                    first,
                    keys: keys.to_vec(),
                };
                self.report_on_child(PathSegment::Index(index), Problem::Duplicate(duplicate));
            }
        }
    }

    fn report(&mut self, problem: Problem) {
        self.errors.push(FieldError::new(&self.path, problem));
    }

    fn report_on_child(&mut self, child: PathSegment, problem: Problem) {
        self.path.push(child);
        self.report(problem);
        self.path.pop();
    }
}

fn is_api_version(text: &str) -> bool {
    text.matches('/').count() < 2
}

fn is_kind(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}
