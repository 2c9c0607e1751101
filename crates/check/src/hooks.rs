//! How a rule says where in an object it wants to run, and the table in which the walk looks that up.

use manifix_diagnostic::RuleId;
use manifix_schema::{Object, Schema, TypeId};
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

/// The hooks of each type of one schema, so that the walk compares no names.
#[derive(Default)]
pub(crate) struct HookTable {
    by_type: Vec<TypeHooks>,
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
    pub(crate) fn new(schema: &Schema) -> Self {
        let resolver = PlaceResolver::new(schema);
        let mut by_type: Vec<TypeHooks> = schema.type_ids().map(|_| TypeHooks::default()).collect();
        for (rule, hook) in crate::rules::hooks() {
            for name in hook.places.split_ascii_whitespace() {
                for (id, place) in resolver.resolve(name) {
                    if let Some(place) = hook.place_in_release(place, schema.version.minor()) {
                        let run = hook.run;
                        by_type[id.index()].add(BoundHook { place, rule, run });
                    }
                }
            }
        }
        Self { by_type }
    }

    /// The hooks on a whole value. Custom kinds have none, since their types are added after the table is made.
    pub(crate) fn of(&self, id: TypeId) -> &[BoundHook] {
        self.by_type.get(id.index()).map_or(&[], |hooks| &hooks.own)
    }

    /// The hooks on the field at this `index` of the type.
    pub(crate) fn of_field(&self, id: TypeId, index: usize) -> &[BoundHook] {
        match self.by_type.get(id.index()) {
            Some(hooks) if index < hooks.of_fields.len() => &hooks.of_fields[index],
            _ => &[],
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
            if let Some(object) = schema.object(id) {
                types_by_name.entry(object.name()).or_default().push(id);
            }
        }
        Self { schema, types_by_name }
    }

    /// Empty for a type or a field that this version lacks.
    fn resolve(&self, name: &str) -> Vec<(TypeId, Place)> {
        match name {
            DOCUMENT => return vec![(self.schema.any_kind, Place::Document)],
            ANY_KIND => return vec![(self.schema.any_kind, Place::Resource)],
            _ => {}
        }
        // In `core/v1.Probe.periodSeconds`, only its case tells a field from a type.
        let (type_path, field) = match name.rsplit_once('.') {
            Some((type_path, field)) if field.starts_with(char::is_lowercase) => (type_path, Some(field)),
            _ => (name, None),
        };
        let type_name = type_path.rsplit('.').next().unwrap_or(type_path);
        let names_package = type_path != type_name;

        let mut places = Vec::new();
        for &id in self.types_by_name.get(type_name).into_iter().flatten() {
            if let Some(object) = self.schema.object(id)
                && (!names_package || object.id == type_path)
                && let Some(place) = place_in(object, field)
            {
                places.push((id, place));
            }
        }
        places
    }
}

/// The place of `field`, which may end in `[]`, or else that of the object itself.
fn place_in(object: &Object, field: Option<&str>) -> Option<Place> {
    let Some(field) = field else {
        return Some(Place::Object);
    };
    match field.strip_suffix("[]") {
        Some(collection) => object.field_index(collection).map(Place::Members),
        None => object.field_index(field).map(Place::Field),
    }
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
        let unknown: Vec<_> = places
            .filter(|place| resolvers.iter().all(|resolver| resolver.resolve(place).is_empty()))
            .collect();
        assert!(unknown.is_empty(), "no version has {unknown:?}");
    }
}
