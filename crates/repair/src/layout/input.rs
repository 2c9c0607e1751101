//! What the layout search works from: the lines, the schema, and cached answers about the document's kind.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use manifix_check::spelling::{fields_near, typo_distance};
use manifix_schema::{Field, Object, Schema, Type, TypeId};
use rustc_hash::FxHashMap;

use super::lines::Lines;
use super::root;

pub(super) struct LayoutInput<'a> {
    pub(super) schema: &'a Schema,
    pub(super) lines: Lines<'a>,
    /// The type of the document's root.
    pub(super) root_type: TypeId,
    field_types: OnceCell<FxHashMap<&'a str, Vec<TypeId>>>,
    typo_targets: RefCell<TypoCache<'a>>,
}

/// By the address of an object, and a key that it does not have.
type TypoCache<'a> = FxHashMap<(*const Object, &'a str), Rc<[TypoTarget<'a>]>>;

/// A field that a key may be a typo of.
pub(super) struct TypoTarget<'a> {
    pub(super) field: &'a Field,
    pub(super) distance: usize,
}

impl<'a> LayoutInput<'a> {
    pub(super) fn new(schema: &'a Schema, lines: Lines<'a>) -> Self {
        Self {
            schema,
            root_type: root::guess_type(schema, &lines, 0..lines.count()),
            lines,
            field_types: OnceCell::new(),
            typo_targets: RefCell::default(),
        }
    }

    /// The fields of `object` that `key` may be a typo of. The answer is cached, because many states ask the same.
    pub(super) fn typo_targets(&self, object: &'a Object, key: &'a str) -> Rc<[TypoTarget<'a>]> {
        let as_target = |field: &'a Field| {
            let distance = typo_distance(key, &field.name)?;
            Some(TypoTarget { field, distance })
        };
        let mut cache = self.typo_targets.borrow_mut();
        let cached = cache.entry((object, key));
        Rc::clone(cached.or_insert_with(|| fields_near(key, object).into_iter().filter_map(as_target).collect()))
    }

    /// The types that a field of this name has anywhere in the document's kind, the shallowest first.
    pub(super) fn types_of_field(&self, name: &str) -> &[TypeId] {
        let by_name = self
            .field_types
            .get_or_init(|| index_fields(self.schema, self.root_type));
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether the document's kind has a field of this name anywhere.
    pub(super) fn kind_has_field(&self, name: &str) -> bool {
        !self.types_of_field(name).is_empty()
    }
}

/// Walks the types under `root` breadth first, and lists the types of their fields by name.
fn index_fields(schema: &Schema, root: TypeId) -> FxHashMap<&str, Vec<TypeId>> {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    let mut is_visited = vec![false; schema.type_count()];
    let mut queue = VecDeque::from([root]);
    while let Some(ty) = queue.pop_front() {
        if is_visited[ty.index()] {
            continue;
        }
        is_visited[ty.index()] = true;
        match &schema[ty] {
            Type::List(inner) | Type::Map(inner) | Type::Either(inner, _) => queue.push_back(*inner),
            Type::Object(object) => {
                for field in &object.fields {
                    let types = by_name.entry(field.name.as_str()).or_default();
                    if !types.contains(&field.ty) {
                        types.push(field.ty);
                    }
                    queue.push_back(field.ty);
                }
            }
            _ => {}
        }
    }
    by_name
}
