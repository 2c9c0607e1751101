//! Turns Go types into the schema model.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail};
use manifix_schema::{Field, Format, Object, OtherVersionField, Type, TypeId};

use super::go::{GoField, GoType};
use super::release::{META, Release};
use super::server_facts;

/// The types of one release's schema. Each is added when it is first asked for.
pub(super) struct TypeTable<'a> {
    release: &'a Release,
    all_releases: &'a [Release],
    types: Vec<Type>,
    /// By `Object::id`.
    structs: HashMap<String, TypeId>,
}

impl<'a> TypeTable<'a> {
    pub(super) fn new(release: &'a Release, all_releases: &'a [Release]) -> Self {
        Self {
            release,
            all_releases,
            types: vec![Type::Any],
            structs: HashMap::new(),
        }
    }

    pub(super) fn finish(self) -> Vec<Type> {
        self.types
    }

    /// The type of an object whose kind is not known.
    pub(super) fn any_kind(&mut self) -> Result<TypeId> {
        let metadata = self.named(META, "ObjectMeta")?;
        Ok(self.open_kind("Object", &[("metadata", metadata)]))
    }

    /// The type of a `List`.
    pub(super) fn list_kind(&mut self) -> Result<TypeId> {
        let resource = self.intern(Type::Resource);
        let items = self.intern(Type::List(resource));
        Ok(self.open_kind("List", &[("items", items), ("metadata", TypeId::ANY)]))
    }

    /// An object with `apiVersion`, `kind` and `own_fields`, that takes any other field too.
    fn open_kind(&mut self, id: &str, own_fields: &[(&str, TypeId)]) -> TypeId {
        let string = self.intern(Type::String);
        let header = [("apiVersion", string), ("kind", string)];
        let mut fields = Vec::new();
        for &(name, ty) in header.iter().chain(own_fields) {
            fields.push(Field {
                name: name.into(),
                ty,
                required: false,
                keeps_empty: false,
                unvalidated: false,
            });
        }
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        self.intern(Type::Object(Object {
            id: id.into(),
            fields,
            open: true,
            other_versions: Vec::new(),
        }))
    }

    fn intern(&mut self, ty: Type) -> TypeId {
        if let Some(index) = self.types.iter().position(|known| *known == ty) {
            return TypeId::at(index);
        }
        self.types.push(ty);
        TypeId::at(self.types.len() - 1)
    }

    fn lower(&mut self, ty: &GoType) -> Result<TypeId> {
        let lowered = match ty {
            GoType::Named(package, name) => return self.named(package, name),
            GoType::Pointer(target) => return self.lower(target),
            GoType::Slice(item) if matches!(&**item, GoType::Named(_, name) if name == "byte") => {
                Type::Formatted(Format::Base64)
            }
            GoType::Slice(item) => Type::List(self.lower(item)?),
            GoType::Map(value) => Type::Map(self.lower(value)?),
            GoType::Struct(_) | GoType::Other => bail!("an API field has a type that JSON cannot hold"),
        };
        Ok(self.intern(lowered))
    }

    pub(super) fn named(&mut self, package: &str, name: &str) -> Result<TypeId> {
        if let Some(ty) = self.special_type(package, name)? {
            return Ok(self.intern(ty));
        }
        let declaration = self
            .release
            .declaration(package, name)
            .with_context(|| format!("no {package}.{name}"))?;
        let constants = self.release.constants_of(package, name);
        match &declaration.definition {
            GoType::Struct(_) => self.object(package, name),
            _ if !constants.is_empty() && server_facts::is_closed_enum(name) => {
                let values = constants.into_iter().map(str::to_owned).collect();
                Ok(self.intern(Type::Enum(values)))
            }
            definition => self.lower(definition),
        }
    }

    /// Builtins, and the types whose JSON form is not that of their fields.
    fn special_type(&mut self, package: &str, name: &str) -> Result<Option<Type>> {
        let in_apimachinery = package.starts_with("k8s.io/apimachinery");
        Ok(Some(match name {
            "string" => Type::String,
            "bool" => Type::Boolean,
            "int32" => Type::Int32,
            "int" | "int64" | "uint64" => Type::Int64,
            "float64" => Type::Number,
            "UID" | "NodeName" if in_apimachinery => Type::String,
            "Time" if in_apimachinery => Type::Formatted(Format::Time),
            "MicroTime" if in_apimachinery => Type::Formatted(Format::MicroTime),
            "Quantity" if in_apimachinery => Type::Quantity,
            "IntOrString" if in_apimachinery => Type::IntOrString,
            "RawExtension" | "FieldsV1" | "JSON" => Type::Any,
            "JSONSchemaPropsOrBool" | "JSONSchemaPropsOrArray" | "JSONSchemaPropsOrStringArray" => {
                let schema = self.named(package, "JSONSchemaProps")?;
                let other = match name {
                    "JSONSchemaPropsOrBool" => Type::Boolean,
                    "JSONSchemaPropsOrArray" => Type::List(schema),
                    _ => Type::List(self.intern(Type::String)),
                };
                Type::Either(schema, self.intern(other))
            }
            _ => return Ok(None),
        }))
    }

    fn object(&mut self, package: &str, name: &str) -> Result<TypeId> {
        let mut folders = package.rsplit('/');
        let version = folders.next().unwrap_or_default();
        let group = folders.next().unwrap_or_default();
        let id = format!("{group}/{version}.{name}");
        if let Some(&known) = self.structs.get(&id) {
            return Ok(known);
        }
        // The slot is taken first, because a type may contain itself.
        let slot = TypeId::at(self.types.len());
        self.types.push(Type::Object(Object {
            id: id.clone(),
            ..Object::default()
        }));
        self.structs.insert(id.clone(), slot);

        let go_fields = json_fields(self.release, package, name);
        let mut fields = Vec::new();
        for go_field in go_fields.values() {
            fields.push(self.field(&id, go_field)?);
        }
        let other_versions = self.fields_of_other_releases(package, name, &go_fields);
        self.types[slot.index()] = Type::Object(Object {
            id,
            fields,
            open: false,
            other_versions,
        });
        Ok(slot)
    }

    fn field(&mut self, owner: &str, field: &GoField) -> Result<Field> {
        let ty = self
            .lower(&field.ty)
            .with_context(|| format!("{owner}.{}", field.json_name))?;
        let keeps_empty = matches!(field.ty, GoType::Pointer(_));
        let unvalidated = server_facts::is_unvalidated(owner, &field.json_name, self.release.version);
        let declared_required = match &self.types[ty.index()] {
            // An absent struct is validated as an empty one, whatever its markers say.
            Type::Object(object) if !keeps_empty => object.fields.iter().any(|field| field.required),
            Type::Boolean if !keeps_empty => false,
            _ if field.markers.has("default") => false,
            _ => field.markers.has("required") || !(field.omit_empty || field.markers.has("optional")),
        };
        let correction = server_facts::is_required(owner, &field.json_name, self.release.version);
        let required = !unvalidated && correction.unwrap_or(declared_required);
        Ok(Field {
            name: field.json_name.clone(),
            ty,
            required,
            keeps_empty,
            unvalidated,
        })
    }

    /// The fields that the struct has only in other releases, each with the nearest such release.
    fn fields_of_other_releases(&self, package: &str, name: &str, own: &Fields) -> Vec<OtherVersionField> {
        let mut nearest_first: Vec<_> = self.all_releases.iter().collect();
        nearest_first.sort_by_key(|release| release.version.minor().abs_diff(self.release.version.minor()));
        let mut others = BTreeMap::new();
        for release in nearest_first {
            for field in json_fields(release, package, name).into_keys() {
                if !own.contains_key(field) {
                    let other = OtherVersionField {
                        name: field.to_owned(),
                        nearest: release.version,
                    };
                    others.entry(field).or_insert(other);
                }
            }
        }
        others.into_values().collect()
    }
}

type Fields<'a> = BTreeMap<&'a str, &'a GoField>;

/// A struct's fields by their JSON names, with those of inlined structs.
fn json_fields<'a>(release: &'a Release, package: &str, name: &str) -> Fields<'a> {
    let mut fields = Fields::new();
    let declared = match release.declaration(package, name).map(|found| &found.definition) {
        Some(GoType::Struct(declared)) => declared,
        // A beta version may take a struct over from the stable one, under an alias.
        Some(GoType::Named(package, name)) => return json_fields(release, package, name),
        _ => return fields,
    };
    for field in declared {
        let pointee = match &field.ty {
            GoType::Pointer(target) => target,
            other => other,
        };
        if field.json_name.is_empty()
            && let GoType::Named(package, name) = pointee
        {
            fields.extend(json_fields(release, package, name));
        } else {
            fields.insert(&field.json_name, field);
        }
    }
    fields
}
