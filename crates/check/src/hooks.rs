//! How a rule says where in an object it wants to run, and the table in which the walk looks that up.

use std::sync::OnceLock;

use manifix_diagnostic::RuleId;
use manifix_schema::{Schema, TypeId};
use manifix_yaml::Node;
use rustc_hash::FxHashMap;

use crate::Context;

pub(crate) type HookFn = for<'a> fn(&mut Context<'a>, Node<'a>);

/// The place that stands for the root of each document.
pub(crate) const DOCUMENT: &str = "/";
/// The place that stands for each Kubernetes object.
const ANY_KIND: &str = "*";

/// A function to run at some places of the schema, once everything below the place has been checked.
pub(crate) struct Hook {
    places: &'static str,
    /// For fields behind a feature gate, the first minor release in which they take effect.
    enabled_in: Option<u8>,
    run: HookFn,
}

/// Runs `run` at each of `places`, such as `"Probe PodSpec.containers[]"`.
/// The documentation of [`crate::rules`](mod@crate::rules) lists the forms that a place can have.
pub(crate) const fn on(places: &'static str, run: HookFn) -> Hook {
    Hook {
        places,
        enabled_in: None,
        run,
    }
}

/// Before 1.`minor` the server drops these `fields` unread, so `run` is the only hook that sees them.
/// From 1.`minor` on, this hook does nothing.
pub(crate) const fn disabled_before(minor: u8, fields: &'static str, run: HookFn) -> Hook {
    Hook {
        places: fields,
        enabled_in: Some(minor),
        run,
    }
}

/// Which node a hook runs on, seen from the type that it is bound to. A number is an index into that type's fields.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    /// The root of a document.
    Document,
    /// A Kubernetes object of any kind.
    Resource,
    /// An object of the type.
    Object,
    /// The value of a field.
    Field(usize),
    /// Each item or value in a field that is a list or a map.
    Members(usize),
    /// The value of a field whose feature gate is off.
    DisabledField(usize),
}

/// A hook at one place of one type.
pub(crate) struct BoundHook {
    pub(crate) place: Place,
    pub(crate) rule: RuleId,
    pub(crate) run: HookFn,
}

/// A place as far as it is known without the fields of its type.
#[derive(Clone, Copy)]
enum Site {
    Whole(Place),
    /// It may end in `[]`.
    Field(&'static str),
}

/// The hooks of each type of one schema, so that the walk compares no names.
#[derive(Default)]
pub(crate) struct HookTable {
    by_type: Vec<LazyHooks>,
}

#[derive(Default)]
struct LazyHooks {
    unbound: Vec<(RuleId, &'static Hook, Site)>,
    /// Made when the type is first walked, since the schema may not have read it before.
    bound: OnceLock<TypeHooks>,
}

#[derive(Default)]
struct TypeHooks {
    /// Those on a value of the type as a whole.
    own: Vec<BoundHook>,
    /// By the index of the field, up to the last that has any.
    of_fields: Vec<Vec<BoundHook>>,
}

impl TypeHooks {
    fn add(&mut self, hook: BoundHook) {
        let (Place::Field(index) | Place::Members(index) | Place::DisabledField(index)) = hook.place else {
            return self.own.push(hook);
        };
        while self.of_fields.len() <= index {
            self.of_fields.push(Vec::new());
        }
        self.of_fields[index].push(hook);
    }
}

impl HookTable {
    pub(crate) fn new(schema: &Schema, hooks: impl Iterator<Item = (RuleId, &'static Hook)>) -> Self {
        let resolver = PlaceResolver::new(schema);
        let mut by_type: Vec<LazyHooks> = schema.type_ids().map(|_| LazyHooks::default()).collect();
        for (rule, hook) in hooks {
            for name in hook.places.split_ascii_whitespace() {
                resolver.resolve(name, &mut |id, site| {
                    by_type[id.index()].unbound.push((rule, hook, site))
                });
            }
        }
        Self { by_type }
    }

    /// The hooks on a whole value.
    pub(crate) fn of(&self, schema: &Schema, id: TypeId) -> &[BoundHook] {
        self.bound(schema, id).map_or(&[], |hooks| &hooks.own)
    }

    /// The hooks on the field at this `index` of the type.
    pub(crate) fn of_field(&self, schema: &Schema, id: TypeId, index: usize) -> &[BoundHook] {
        let hooks = self.bound(schema, id).and_then(|hooks| hooks.of_fields.get(index));
        hooks.map_or(&[], Vec::as_slice)
    }

    /// The types of custom kinds have none, since they are added to a schema after the table is made.
    fn bound(&self, schema: &Schema, id: TypeId) -> Option<&TypeHooks> {
        let hooks = self.by_type.get(id.index()).filter(|hooks| !hooks.unbound.is_empty())?;
        Some(hooks.bound.get_or_init(|| hooks.bind(schema, id)))
    }
}

impl LazyHooks {
    fn bind(&self, schema: &Schema, id: TypeId) -> TypeHooks {
        let mut bound = TypeHooks::default();
        for &(rule, hook, site) in &self.unbound {
            let place = site.place_in(schema, id);
            if let Some(place) = place.and_then(|place| hook.place_in_release(place, schema.version.minor())) {
                let run = hook.run;
                bound.add(BoundHook { place, rule, run });
            }
        }
        bound
    }
}

impl Site {
    /// `None` for a field that the type lacks in this version.
    fn place_in(self, schema: &Schema, id: TypeId) -> Option<Place> {
        let field = match self {
            Self::Whole(place) => return Some(place),
            Self::Field(field) => field,
        };
        let object = schema.object(id)?;
        match field.strip_suffix("[]") {
            Some(collection) => object.field_index(collection).map(Place::Members),
            None => object.field_index(field).map(Place::Field),
        }
    }
}

/// Whether the `hooks` are those of a field whose feature gate is off.
pub(crate) fn is_disabled(hooks: &[BoundHook]) -> bool {
    hooks.iter().any(|hook| matches!(hook.place, Place::DisabledField(_)))
}

impl Hook {
    /// What one of its places becomes in 1.`minor`. `None` if the hook does not run there.
    fn place_in_release(&self, place: Place, minor: u8) -> Option<Place> {
        let Some(enabled_in) = self.enabled_in else {
            return Some(place);
        };
        match place {
            Place::Field(index) if minor < enabled_in => Some(Place::DisabledField(index)),
            _ => None,
        }
    }
}

/// Finds the types and fields that the name of a place stands for.
struct PlaceResolver<'a> {
    schema: &'a Schema,
    /// Several packages may have a type of the same name.
    types_by_name: FxHashMap<&'a str, Vec<TypeId>>,
}

impl<'a> PlaceResolver<'a> {
    fn new(schema: &'a Schema) -> Self {
        let mut types_by_name = FxHashMap::<&str, Vec<TypeId>>::default();
        for id in schema.type_ids() {
            if let Some(path) = schema.object_id(id) {
                types_by_name.entry(without_package(path)).or_default().push(id);
            }
        }
        Self { schema, types_by_name }
    }

    /// Calls `found` for each type that `name` speaks of. This version may have none.
    fn resolve(&self, name: &'static str, found: &mut dyn FnMut(TypeId, Site)) {
        match name {
            DOCUMENT => return found(self.schema.any_kind, Site::Whole(Place::Document)),
            ANY_KIND => return found(self.schema.any_kind, Site::Whole(Place::Resource)),
            _ => {}
        }
        // In `core/v1.Probe.periodSeconds`, only its case tells a field from a type.
        let (type_path, site) = match name.rsplit_once('.') {
            Some((type_path, field)) if field.starts_with(char::is_lowercase) => (type_path, Site::Field(field)),
            _ => (name, Site::Whole(Place::Object)),
        };
        let type_name = without_package(type_path);
        for &id in self.types_by_name.get(type_name).into_iter().flatten() {
            if type_path == type_name || self.schema.object_id(id) == Some(type_path) {
                found(id, site);
            }
        }
    }
}

fn without_package(type_path: &str) -> &str {
    let dot = type_path.bytes().rposition(|byte| byte == b'.');
    &type_path[dot.map_or(0, |dot| dot + 1)..]
}

#[cfg(test)]
mod tests {
    use manifix_schema::{Version, bundled_pack};

    use super::*;

    #[test]
    fn every_place_exists_in_some_version() {
        let schemas: Vec<_> = Version::all()
            .map(|version| Schema::from_pack(bundled_pack(version)).unwrap())
            .collect();
        let resolvers: Vec<_> = schemas.iter().map(PlaceResolver::new).collect();
        let places = crate::rules::hooks().flat_map(|(_, hook)| hook.places.split_whitespace());
        let exists = |place, resolver: &PlaceResolver| {
            let mut exists = false;
            resolver.resolve(place, &mut |id, site| {
                exists |= site.place_in(resolver.schema, id).is_some()
            });
            exists
        };
        let unknown: Vec<_> = places
            .filter(|&place| !resolvers.iter().any(|resolver| exists(place, resolver)))
            .collect();
        assert!(unknown.is_empty(), "no version has {unknown:?}");
    }
}
