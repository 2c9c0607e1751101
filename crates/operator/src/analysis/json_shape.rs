//! Compares the JSON that two Go types are encoded as.

use std::collections::{BTreeMap, HashSet};

use manifix_go::ast::Expression;

use super::{Analysis, LocalType, Type, TypeName};
use crate::syntax::{is_basic_type, json_name};

/// The outermost level of a type's JSON.
enum Shape<'a> {
    Object(Properties<'a>),
    Array(Type<'a>),
    Map(Type<'a>),
    String,
    Boolean,
    /// JSON does not show the width of a number.
    Number,
}

/// The type of each property, where it is known.
type Properties<'a> = BTreeMap<String, Option<Type<'a>>>;

impl<'a> Analysis<'a> {
    /// Whether two types are certain to differ in a field's name or shape. Markers and comments play no part.
    pub(crate) fn differ_as_json(&self, left: TypeName<'a>, right: TypeName<'a>) -> bool {
        let mut compared = HashSet::new();
        let mut pending = vec![(Type::Named(left), Type::Named(right))];
        while let Some((left, right)) = pending.pop() {
            if !compared.insert((left.clone(), right.clone())) {
                continue;
            }
            let (Some(left), Some(right)) = (self.shape(left), self.shape(right)) else {
                continue;
            };
            match (left, right) {
                (Shape::Object(left), Shape::Object(right)) if left.keys().eq(right.keys()) => {
                    for property_types in left.into_values().zip(right.into_values()) {
                        if let (Some(left), Some(right)) = property_types {
                            pending.push((left, right));
                        }
                    }
                }
                (Shape::Array(left), Shape::Array(right)) | (Shape::Map(left), Shape::Map(right)) => {
                    pending.push((left, right));
                }
                (Shape::String, Shape::String) | (Shape::Boolean, Shape::Boolean) | (Shape::Number, Shape::Number) => {}
                _ => return true,
            }
        }
        false
    }

    /// `None` if the type is external, or defined in terms of itself.
    fn shape(&self, mut current: Type<'a>) -> Option<Shape<'a>> {
        let mut visited = HashSet::new();
        loop {
            current = match current {
                Type::Pointer(pointee) => *pointee,
                Type::Slice(element) => return Some(Shape::Array(*element)),
                Type::Map(value) => return Some(Shape::Map(*value)),
                Type::Named(name) => {
                    let Some(local) = self.local_type(name) else {
                        return basic_shape(name.name);
                    };
                    if !visited.insert(name) {
                        return None;
                    }
                    let definition = &local.declared.spec.typ;
                    if matches!(definition, Expression::TypeStruct(_)) {
                        return Some(Shape::Object(self.properties(name, local)));
                    }
                    self.resolve_type(local.file, definition)?
                }
            };
        }
    }

    /// The properties of a struct, and those of the structs that it inlines.
    fn properties(&self, name: TypeName<'a>, local: LocalType<'a>) -> Properties<'a> {
        let mut properties = Properties::new();
        let mut visited = HashSet::from([name]);
        let mut pending = vec![local];
        while let Some(LocalType { file, declared }) = pending.pop() {
            for field in declared.fields() {
                let Some(key) = json_name(field) else { continue };
                let field_type = self.resolve_type(file, &field.typ);
                if !key.is_empty() {
                    properties.insert(key, field_type);
                    continue;
                }
                let Some(inlined) = field_type.as_ref().and_then(Type::name) else {
                    continue;
                };
                let Some(inlined_local) = self.local_type(inlined) else {
                    // The fields of an external struct are unknown, so its name stands in for them.
                    properties.insert(inlined.name.to_owned(), None);
                    continue;
                };
                if visited.insert(inlined) {
                    pending.push(inlined_local);
                }
            }
        }
        properties
    }
}

fn basic_shape<'a>(type_name: &str) -> Option<Shape<'a>> {
    match type_name {
        "string" => Some(Shape::String),
        "bool" => Some(Shape::Boolean),
        _ if is_basic_type(type_name) => Some(Shape::Number),
        _ => None,
    }
}
