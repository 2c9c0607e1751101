//! Whether two Go types are written alike in JSON.

use std::collections::{BTreeMap, HashSet};

use manifix_go::ast::Expression;
use manifix_go::tag_value;

use super::syntax::is_basic;
use super::{Code, Name, Type};

/// The outermost layer of a type's JSON.
enum Layer<'a> {
    Object(BTreeMap<String, Option<Type<'a>>>),
    List(Type<'a>),
    Map(Type<'a>),
    Scalar(&'a str),
    /// Declared elsewhere.
    Opaque,
}

impl<'a> Code<'a> {
    /// Whether they are sure to differ in a field's name or shape. Markers and comments play no part.
    pub(crate) fn differ_as_json(&self, a: Name<'a>, b: Name<'a>) -> bool {
        let mut seen = HashSet::new();
        let mut pending = vec![(Type::Named(a), Type::Named(b))];
        while let Some((a, b)) = pending.pop() {
            if !seen.insert((a.clone(), b.clone())) {
                continue;
            }
            match (self.layer(a), self.layer(b)) {
                (Some(Layer::Object(a)), Some(Layer::Object(b))) if a.keys().eq(b.keys()) => {
                    pending.extend(a.into_values().zip(b.into_values()).filter_map(|(a, b)| a.zip(b)));
                }
                (Some(Layer::List(a)), Some(Layer::List(b))) | (Some(Layer::Map(a)), Some(Layer::Map(b))) => {
                    pending.push((a, b));
                }
                (Some(Layer::Scalar(a)), Some(Layer::Scalar(b))) if a == b => {}
                (None | Some(Layer::Opaque), _) | (_, None | Some(Layer::Opaque)) => {}
                _ => return true,
            }
        }
        false
    }

    fn layer(&self, mut current: Type<'a>) -> Option<Layer<'a>> {
        let mut seen = HashSet::new();
        loop {
            current = match current {
                Type::Pointer(target) => *target,
                Type::Slice(item) => return Some(Layer::List(*item)),
                Type::Map(item) => return Some(Layer::Map(*item)),
                Type::Named(name) => match self.declaration(name) {
                    None if is_basic(name.name) => return Some(Layer::Scalar(scalar(name.name))),
                    None => return Some(Layer::Opaque),
                    Some(_) if !seen.insert(name) => return None,
                    Some((_, declared)) if matches!(declared.spec.typ, Expression::TypeStruct(_)) => {
                        return Some(Layer::Object(self.properties(name)));
                    }
                    Some((file, declared)) => self.spelt(file, &declared.spec.typ)?,
                },
            };
        }
    }

    /// With those of the structs that it inlines. One that is not shown stands under its Go name.
    fn properties(&self, name: Name<'a>) -> BTreeMap<String, Option<Type<'a>>> {
        let mut properties = BTreeMap::new();
        let mut seen = HashSet::from([name]);
        let mut pending = Vec::from_iter(self.declaration(name));
        while let Some((file, declared)) = pending.pop() {
            for field in declared.fields() {
                let tag = field.tag.as_ref().and_then(|tag| tag_value(&tag.value, "json"));
                let found = self.spelt(file, &field.typ);
                match (
                    tag.as_deref().and_then(|tag| tag.split(',').next()),
                    found.as_ref().and_then(Type::name),
                ) {
                    (None | Some("-"), _) | (Some(""), None) => {}
                    (Some(""), Some(inlined)) => match self.declaration(inlined) {
                        Some(shown) => pending.extend(seen.insert(inlined).then_some(shown)),
                        None => drop(properties.insert(inlined.name.into(), None)),
                    },
                    (Some(key), _) => drop(properties.insert(key.into(), found)),
                }
            }
        }
        properties
    }
}

/// The width of a number does not show in JSON.
fn scalar(name: &str) -> &str {
    if matches!(name, "string" | "bool") {
        name
    } else {
        "number"
    }
}
