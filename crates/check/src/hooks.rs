//! How a rule says where in an object it wants to run.

use manifix_diagnostic::RuleId;
use manifix_schema::{Schema, TypeId};
use manifix_yaml::Node;
use rustc_hash::FxHashMap;

use crate::Context;

pub(crate) type Run = for<'a> fn(&mut Context<'a>, Node<'a>);

pub(crate) const DOCUMENT: &str = "/";

/// Code to run at some places of the schema, once everything below the place has been checked.
pub(crate) struct Hook {
    places: &'static str,
    /// For a gate, the first minor release in which the fields take effect.
    enabled_in: Option<u8>,
    run: Run,
}

/// `places` are separated by white space, and each has one of these forms:
///
/// - [`DOCUMENT`]: the root of each document, be it an object or a `List`.
/// - `*`: each Kubernetes object, whatever its kind.
/// - `Probe`: each object of that Go type. `core/v1.Probe` picks one package.
/// - `Probe.periodSeconds`: that field's value, if it decodes and the server can tell it from none.
/// - `PodSpec.containers[]`: each item of that list, or each value of that map.
///
/// Nothing runs below a field that the server does not validate.
pub(crate) const fn on(places: &'static str, run: Run) -> Hook {
    Hook {
        places,
        enabled_in: None,
        run,
    }
}

/// Before 1.`minor` the server drops these fields unread, so `run` is the only hook that sees them.
pub(crate) const fn disabled_before(minor: u8, places: &'static str, run: Run) -> Hook {
    Hook {
        places,
        enabled_in: Some(minor),
        run,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    Document,
    Resource,
    Object,
    Field(usize),
    Members(usize),
    Disabled(usize),
}

pub(crate) struct BoundHook {
    pub(crate) place: Place,
    pub(crate) rule: RuleId,
    pub(crate) run: Run,
}

/// The hooks of each type of one schema, so that the walk compares no names.
pub(crate) struct HookTable(Vec<Vec<BoundHook>>);

impl HookTable {
    pub(crate) fn new(schema: &Schema) -> Self {
        let types = TypesByName::new(schema);
        let mut table: Vec<_> = schema.type_ids().map(|_| Vec::new()).collect();
        for (rule, hook) in crate::rules::hooks() {
            for (id, place) in hook
                .places
                .split_ascii_whitespace()
                .flat_map(|name| types.resolve(name))
            {
                let place = match (place, hook.enabled_in) {
                    (Place::Field(index), Some(minor)) if schema.version.minor() < minor => Place::Disabled(index),
                    (_, Some(_)) => continue,
                    (_, None) => place,
                };
                table[id.index()].push(BoundHook {
                    place,
                    rule,
                    run: hook.run,
                });
            }
        }
        Self(table)
    }

    pub(crate) fn of(&self, id: TypeId) -> &[BoundHook] {
        self.0.get(id.index()).map_or(&[], Vec::as_slice)
    }
}

struct TypesByName<'a> {
    schema: &'a Schema,
    ids: FxHashMap<&'a str, Vec<TypeId>>,
}

impl<'a> TypesByName<'a> {
    fn new(schema: &'a Schema) -> Self {
        let mut ids = FxHashMap::<_, Vec<_>>::default();
        for (id, object) in schema.type_ids().filter_map(|id| Some((id, schema.object(id)?))) {
            ids.entry(object.name()).or_default().push(id);
        }
        Self { schema, ids }
    }

    /// Nothing for a type or field that this version lacks.
    fn resolve(&self, place: &'a str) -> impl Iterator<Item = (TypeId, Place)> {
        let (owner, field) = match place.rsplit_once('.') {
            Some((owner, field)) if field.starts_with(char::is_lowercase) => (owner, Some(field)),
            _ => (place, None),
        };
        let name = owner.rsplit('.').next().unwrap_or(owner);
        let named = self.ids.get(name).into_iter().flatten().filter_map(move |&id| {
            let object = self
                .schema
                .object(id)
                .filter(|object| owner == name || object.id == owner)?;
            let place = match field {
                None => Place::Object,
                Some(field) if let Some(list) = field.strip_suffix("[]") => Place::Members(object.field_index(list)?),
                Some(field) => Place::Field(object.field_index(field)?),
            };
            Some((id, place))
        });
        let of_any_kind = match place {
            DOCUMENT => Some(Place::Document),
            "*" => Some(Place::Resource),
            _ => None,
        };
        named.chain(of_any_kind.map(|place| (self.schema.any_kind, place)))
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
        let versions: Vec<_> = schemas.iter().map(TypesByName::new).collect();
        let places = crate::rules::hooks().flat_map(|(_, hook)| hook.places.split_whitespace());
        let unknown: Vec<_> = places
            .filter(|place| versions.iter().all(|types| types.resolve(place).next().is_none()))
            .collect();
        assert_eq!(unknown, [""; 0]);
    }
}
