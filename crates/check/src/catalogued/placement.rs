//! Tells a field that stands in the wrong place from one that the catalogue is too old to know.
//!
//! Names such as `namespace` and `timeout` recur all over a CRD, and a new release adds them in yet another place. So
//! it is no evidence that the kind has the name somewhere. It has to be where a slip would have taken it from.

use manifix_schema::{Field, Object, Type, TypeId};
use manifix_yaml::{Entry, Node, Value};

use super::Resource;

/// A map in the text, with its type.
#[derive(Clone, Copy)]
struct TypedMap<'a> {
    node: Node<'a>,
    object: &'a Object,
}

impl<'a> Resource<'a> {
    /// For an `entry` that is not a field of the map that it stands in.
    pub(super) fn seems_misplaced(&self, entry: Entry<'a>) -> bool {
        // Projects add to `status` freely, and no author writes it.
        let status = self.root.get("status");
        if status.is_some_and(|status| status.span().contains(entry.span())) {
            return false;
        }
        let maps = self.maps_around(entry.key);
        match maps.as_slice() {
            [] => false,
            // No release adds a field beside `spec`.
            [_root] => true,
            [.., outer, map] => {
                self.has_room_for(*outer, entry)
                    || self.is_needless_parent(*map, entry)
                    || self.belongs_in_child(*map, entry)
            }
        }
    }

    /// The maps with fixed fields that enclose `key`, from the root inwards. Empty if an alias leads to it.
    fn maps_around(&self, key: Node<'a>) -> Vec<TypedMap<'a>> {
        let mut path = Vec::new();
        let mut node = key.parent();
        while let Some(inner) = node.filter(|&inner| inner != self.root) {
            path.push(inner);
            node = inner.parent();
        }
        path.push(self.root);

        let mut maps = Vec::new();
        let mut ty = self.root_type;
        while let Some(node) = path.pop() {
            let next_key = path.last().and_then(|next| next.key()?.as_str());
            match &self.schema[ty] {
                Type::Object(object) => {
                    maps.push(TypedMap { node, object });
                    let field = next_key.and_then(|name| object.field(name));
                    ty = field.map_or(TypeId::ANY, |field| field.ty);
                }
                Type::List(inner) | Type::Map(inner) => ty = *inner,
                _ => return Vec::new(),
            }
        }
        maps
    }

    /// Whether `map` has a field for the entry, and does not set it.
    fn has_room_for(&self, map: TypedMap, entry: Entry) -> bool {
        self.has_field_for(map.object, entry) && map.node.get(entry.name()).is_none()
    }

    fn has_field_for(&self, object: &Object, entry: Entry) -> bool {
        let field = object.field(entry.name());
        field.is_some_and(|field| self.takes(field.ty, entry.value.value()))
    }

    /// Whether all that stands under the entry would fit in its place, as with `acme` inside `acme`.
    fn is_needless_parent(&self, map: TypedMap, entry: Entry) -> bool {
        let mut children = entry.value.entries();
        children.len() > 0 && children.all(|child| self.has_room_for(map, child))
    }

    /// Whether the entry fits one level further in: under a key that `map` has, or one that was plainly left out.
    fn belongs_in_child(&self, map: TypedMap<'a>, entry: Entry) -> bool {
        map.object.fields.iter().any(|field| {
            let Some(object) = self.inner_object(field) else {
                return false;
            };
            if !self.has_field_for(object, entry) {
                return false;
            }
            match map.node.entry(&field.name).map(|child| child.value) {
                Some(list) if list.value() == Value::List => {
                    let mut items = list.items();
                    items.any(|node| self.has_room_for(TypedMap { node, object }, entry))
                }
                Some(node) => self.has_room_for(TypedMap { node, object }, entry),
                None => field.required || self.lacks_parent(map, object),
            }
        })
    }

    /// Whether the keys of `map` show that a parent of this type is missing: all of them fit it, or several stray ones.
    fn lacks_parent(&self, map: TypedMap, parent: &Object) -> bool {
        let is_stray = |entry: &Entry| map.object.field(entry.name()).is_none() && self.has_field_for(parent, *entry);
        let stray_count = map.node.entries().filter(is_stray).count();
        stray_count > 1 || stray_count == map.node.entries().len()
    }

    /// The object that `field` holds, by itself or as the items of a list.
    fn inner_object(&self, field: &Field) -> Option<&'a Object> {
        match self.schema[field.ty] {
            Type::List(item) => self.schema.object(item),
            _ => self.schema.object(field.ty),
        }
    }
}
