//! Makes the file of a group: its kinds in the types of `manifix_schema`, and their descriptions.
//!
//! The types are those that `manifix_custom` would compile from the same CRDs.

use std::collections::{BTreeMap, HashMap};

use manifix_schema::{Availability, Field, Kind, Object, Schema, Type, TypeId, Version, type_names};
use serde_json::json;

use crate::Result;
use crate::interner::Interner;
use crate::model::{self, Group, Resource, Schemas};

/// They stand in the root of each kind as placeholders, which `Schema::import` replaces with the cluster's own.
const HEADER_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// `release` is the month of the newest package.
pub(crate) fn of_group(group: &Group, schemas: &Schemas, release: &str) -> Result<String> {
    let mut builder = Builder {
        group: &group.name,
        schemas,
        types: Interner::new(),
        objects: HashMap::new(),
        descriptions: BTreeMap::new(),
    };
    builder.add(Type::Any);
    let mut kinds = Vec::new();
    for kind in &group.kinds {
        kinds.extend(builder.versions_of(kind, kind.release.as_deref().unwrap_or(release)));
    }
    // A pack of the catalogue serves every version of Kubernetes, so only its kinds and types mean anything.
    let schema = Schema {
        version: Version::OLDEST,
        kinds,
        packed_types: Default::default(),
        unpacked_types: builder.types.into_values(),
        any_kind: TypeId::ANY,
        list_kind: TypeId::ANY,
        document_type: None,
    };
    let table = json!({ "types": builder.descriptions });
    Ok(format!("{}\n{table}", serde_json::to_string(&schema)?))
}

struct Builder<'a> {
    group: &'a str,
    schemas: &'a Schemas,
    types: Interner<Type>,
    /// Projects repeat whole Pod templates, so objects that are alike in their names and prose too are held once.
    objects: HashMap<(Object, Prose<'a>), TypeId>,
    /// By the id of the object.
    descriptions: BTreeMap<String, Prose<'a>>,
}

/// The descriptions of one object, as `manifix_descriptions` reads them.
#[derive(Clone, Default, PartialEq, Eq, Hash, serde::Serialize)]
struct Prose<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    fields: BTreeMap<&'a str, &'a str>,
}

/// Where a type is used.
struct Position {
    /// What messages call its object.
    name: String,
    /// It is in a `status` that the server drops, where only unknown fields are refused.
    is_dropped: bool,
}

impl<'a> Builder<'a> {
    fn versions_of(&mut self, kind: &model::Kind, release: &str) -> Vec<Kind> {
        let resources = self.schemas.resources.iter().filter(|found| found.kind == kind.name);
        let resources: Vec<&Resource> = resources.collect();
        // A kind can change its scope between versions. A namespace is then never taken for a mistake.
        let namespaced = resources.is_empty() || resources.iter().any(|resource| resource.is_namespaced);
        let newest = kind.versions.iter().max_by_key(|version| priority(version));
        let group = self.group;
        let api_version = |version: &String| format!("{group}/{version}");

        let mut kinds = Vec::new();
        for version in &kind.versions {
            let resource = resources.iter().find(|resource| resource.version == *version);
            kinds.push(Kind {
                api_version: api_version(version),
                name: kind.name.clone(),
                namespaced,
                availability: Availability::Served,
                root: resource.and_then(|resource| self.root(resource, release)),
                deprecated: None,
                removed: None,
                replacement: newest.filter(|&newest| newest != version).map(api_version),
                custom: true,
                catalogue_release: Some(release.to_owned()),
            });
        }
        kinds
    }

    /// `None` if the kind's fields are not known.
    fn root(&mut self, resource: &Resource, release: &str) -> Option<TypeId> {
        let root = &self.schemas.types[resource.root];
        let (model::Type::Object(fields) | model::Type::OpenObject(fields)) = root else {
            return None;
        };
        if fields.is_empty() {
            return None;
        }
        let (mut object, mut prose) = self.object(root, &resource.kind, |name| Position {
            name: type_names::of_field(name, Some(&resource.kind)),
            is_dropped: resource.has_status_subresource && name == "status",
        });
        object.fields.retain(|field| !HEADER_FIELDS.contains(&&*field.name));
        prose.fields.retain(|name, _| !HEADER_FIELDS.contains(name));
        object.fields.extend(HEADER_FIELDS.map(placeholder));
        object.fields.sort_by(|a, b| a.name.cmp(&b.name));
        // The packages have no description of a kind as a whole.
        prose.text = Some(format!(
            "From the built-in catalogue of {release}. To check CEL rules and limits on values, give the real CRD."
        ));
        Some(self.add_object(object, prose))
    }

    fn convert(&mut self, id: model::TypeId, position: &Position) -> TypeId {
        let element = || Position {
            name: type_names::of_element(&position.name),
            is_dropped: position.is_dropped,
        };
        let source = &self.schemas.types[id];
        let ty = match source {
            model::Type::List(item) => Type::List(self.convert(*item, &element())),
            model::Type::Map(value) => Type::Map(self.convert(*value, &element())),
            model::Type::OpenObject(fields) if fields.is_empty() => Type::Map(TypeId::ANY),
            model::Type::Object(_) | model::Type::OpenObject(_) => {
                let (object, prose) = self.object(source, &position.name, |name| Position {
                    name: type_names::of_field(name, None),
                    is_dropped: position.is_dropped,
                });
                return self.add_object(object, prose);
            }
            _ if position.is_dropped => Type::Any,
            model::Type::Any => Type::Any,
            model::Type::Boolean => Type::Boolean,
            model::Type::Integer => Type::Int64,
            model::Type::Number => Type::Number,
            model::Type::Enum(values) if !values.is_empty() => Type::Enum(values.clone()),
            model::Type::String | model::Type::Enum(_) => Type::String,
            // Not `IntOrString`, whose numbers have 32 bits.
            model::Type::IntOrString => Type::Either(self.add(Type::String), self.add(Type::Int64)),
        };
        self.add(ty)
    }

    /// The object's id is only its `name`, until it is added.
    fn object(
        &mut self,
        source: &'a model::Type,
        name: &str,
        position_of: impl Fn(&str) -> Position,
    ) -> (Object, Prose<'a>) {
        let (model::Type::Object(fields) | model::Type::OpenObject(fields)) = source else {
            unreachable!("only an object has fields");
        };
        let mut object = Object {
            id: name.to_owned(),
            open: matches!(source, model::Type::OpenObject(_)),
            ..Object::default()
        };
        let mut prose = Prose::default();
        let by_name: BTreeMap<&str, &model::Field> = fields.iter().map(|field| (&*field.name, field)).collect();
        for (name, field) in by_name {
            let position = position_of(name);
            object.fields.push(Field {
                name: name.to_owned(),
                ty: self.convert(field.ty, &position),
                required: field.required,
                keeps_empty: true,
                unvalidated: position.is_dropped,
            });
            let text = field.description.map_or("", |text| &self.schemas.texts[text]);
            if !text.is_empty() {
                prose.fields.insert(name, text);
            }
        }
        (object, prose)
    }

    fn add_object(&mut self, object: Object, prose: Prose<'a>) -> TypeId {
        let key = (object, prose);
        if let Some(&known) = self.objects.get(&key) {
            return known;
        }
        let (mut object, prose) = key.clone();
        // The number tells apart the objects of one name.
        object.id = format!("{}/{}.{}", self.group, self.objects.len(), object.id);
        if prose != Prose::default() {
            self.descriptions.insert(object.id.clone(), prose);
        }
        let id = self.add(Type::Object(object));
        self.objects.insert(key, id);
        id
    }

    fn add(&mut self, ty: Type) -> TypeId {
        TypeId::at(self.types.intern(ty))
    }
}

fn placeholder(name: &str) -> Field {
    Field {
        name: name.to_owned(),
        ty: TypeId::ANY,
        required: false,
        keeps_empty: false,
        unvalidated: false,
    }
}

/// Kubernetes' order of versions: stable ones above betas above alphas, and then by their numbers.
fn priority(version: &str) -> (u8, Vec<u32>) {
    let stability = match version {
        _ if version.contains("alpha") => 0,
        _ if version.contains("beta") => 1,
        _ => 2,
    };
    let numbers = version.split(char::is_alphabetic).filter_map(|part| part.parse().ok());
    (stability, numbers.collect())
}
