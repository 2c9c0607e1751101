//! The structure walk: pairs each node with its type, as the server's strict decoder does.

use manifix_schema::{Field, Object, Schema, Type, TypeId};
use manifix_yaml::Node;

use crate::rules::structure::{invalid_enum, kind, missing_field, unknown_field, wrong_type};
use crate::{Finding, fits};

pub(crate) fn check<'a>(schema: &'a Schema, root: Node<'a>) -> Vec<Finding<'a>> {
    let mut walk = Walk { schema, findings: Vec::new() };
    walk.value(root, &Type::Resource, schema.any_kind, Depth::Validated);
    // An aliased node is walked once for each use.
    walk.findings.sort_by_key(|finding| finding.diagnostic.span);
    walk.findings.dedup_by(|a, b| a.diagnostic == b.diagnostic);
    walk.findings
}

/// How closely the server looks at a part of an object.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Validated,
    OnlyDecoded,
}

struct Walk<'a> {
    schema: &'a Schema,
    findings: Vec<Finding<'a>>,
}

impl<'a> Walk<'a> {
    fn node(&mut self, node: Node<'a>, declared: TypeId, depth: Depth) {
        let id = self.schema.narrow(declared, |alternative| fits(node.value(), alternative));
        self.value(node, &self.schema[id], id, depth);
    }

    fn value(&mut self, node: Node<'a>, ty: &'a Type, id: TypeId, depth: Depth) {
        if !fits(node.value(), ty) {
            return self.findings.push(wrong_type::finding(self.schema, node, id));
        }
        match ty {
            Type::Resource => self.resource(node),
            Type::Object(object) => self.object(node, object, id, depth),
            Type::List(item) => node.items().for_each(|child| self.node(child, *item, depth)),
            Type::Map(value) => node.entries().for_each(|entry| self.node(entry.value, *value, depth)),
            Type::Enum(choices) if depth == Depth::Validated => {
                self.findings.extend(invalid_enum::check(node, choices))
            }
            _ => {}
        }
    }

    fn is_enum(&self, field: &Field) -> bool {
        matches!(self.schema[field.ty], Type::Enum(_))
    }

    fn resource(&mut self, node: Node<'a>) {
        let (root, finding) = kind::resolve(self.schema, node);
        self.findings.extend(finding);
        self.node(node, root, Depth::Validated);
    }

    fn object(&mut self, node: Node<'a>, object: &'a Object, id: TypeId, depth: Depth) {
        for entry in node.entries() {
            match object.field(entry.name()) {
                Some(_) if entry.value.is_null() => {}
                // Without a pointer, the server cannot tell an empty enum from an absent one.
                Some(field) if entry.value.as_str() == Some("") && !field.keeps_empty && self.is_enum(field) => {}
                Some(field) => {
                    self.node(entry.value, field.ty, if field.unvalidated { Depth::OnlyDecoded } else { depth })
                }
                None if object.open => {}
                None => self.findings.push(unknown_field::finding(self.schema, entry, id)),
            }
        }
        if depth == Depth::Validated {
            for field in object.fields.iter().filter(|field| field.required) {
                self.findings.extend(missing_field::check(self.schema, node, field));
            }
        }
    }
}
