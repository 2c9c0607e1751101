//! Turns Go types into the schema model.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail};
use manifix_schema::{Field, Format, Object, OtherVersionField, Type, TypeId};

use super::go::{GoField, GoType};
use super::release::{META, Release};
use super::server_facts;

pub(super) struct Types<'a> {
    release: &'a Release,
    all_releases: &'a [Release],
    types: Vec<Type>,
    structs: HashMap<String, TypeId>,
}

impl<'a> Types<'a> {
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

    pub(super) fn any_kind(&mut self) -> Result<TypeId> {
        let metadata = self.named(META, "ObjectMeta")?;
        Ok(self.envelope("Object", [("metadata", metadata)]))
    }

    pub(super) fn list_kind(&mut self) -> Result<TypeId> {
        let resource = self.intern(Type::Resource);
        let items = self.intern(Type::List(resource));
        Ok(self.envelope("List", [("items", items), ("metadata", TypeId::ANY)]))
    }

    fn envelope<const N: usize>(&mut self, id: &str, own_fields: [(&str, TypeId); N]) -> TypeId {
        let string = self.intern(Type::String);
        let mut fields: Vec<_> = ([("apiVersion", string), ("kind", string)].into_iter().chain(own_fields))
            .map(|(name, ty)| Field {
                name: name.into(),
                ty,
                required: false,
                keeps_empty: false,
                unvalidated: false,
            })
            .collect();
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        self.intern(Type::Object(Object {
            id: id.into(),
            fields,
            open: true,
            other_versions: Vec::new(),
        }))
    }

    fn intern(&mut self, ty: Type) -> TypeId {
        TypeId::at(self.types.iter().position(|known| *known == ty).unwrap_or_else(|| {
            self.types.push(ty);
            self.types.len() - 1
        }))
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
        if let Some(ty) = self.with_own_decoder(package, name)? {
            return Ok(self.intern(ty));
        }
        let declaration = self
            .release
            .declaration(package, name)
            .with_context(|| format!("no {package}.{name}"))?;
        let values = self.release.constants_of(package, name);
        match &declaration.definition {
            GoType::Struct(_) => self.object(package, name),
            _ if !values.is_empty() && server_facts::is_closed_enum(name) => {
                Ok(self.intern(Type::Enum(values.into_iter().map(str::to_owned).collect())))
            }
            definition => self.lower(definition),
        }
    }

    /// Builtins, and the types whose JSON form is not that of their fields.
    fn with_own_decoder(&mut self, package: &str, name: &str) -> Result<Option<Type>> {
        let in_machinery = package.starts_with("k8s.io/apimachinery");
        Ok(Some(match name {
            "string" => Type::String,
            "bool" => Type::Boolean,
            "int32" => Type::Int32,
            "int" | "int64" | "uint64" => Type::Int64,
            "float64" => Type::Number,
            "UID" | "NodeName" if in_machinery => Type::String,
            "Time" if in_machinery => Type::Formatted(Format::Time),
            "MicroTime" if in_machinery => Type::Formatted(Format::MicroTime),
            "Quantity" if in_machinery => Type::Quantity,
            "IntOrString" if in_machinery => Type::IntOrString,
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
        let group_and_version = package.rsplit('/').take(2).collect::<Vec<_>>();
        let id = format!("{}/{}.{name}", group_and_version[1], group_and_version[0]);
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

        let own = json_fields(self.release, package, name);
        let fields = own
            .values()
            .map(|field| self.field(&id, field))
            .collect::<Result<_>>()?;
        let other_versions = self.fields_of_other_releases(package, name, &own);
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
        let required = server_facts::is_required(owner, &field.json_name, self.release.version);
        let required = !unvalidated && required.unwrap_or(declared_required);
        Ok(Field {
            name: field.json_name.clone(),
            ty,
            required,
            keeps_empty,
            unvalidated,
        })
    }

    fn fields_of_other_releases(&self, package: &str, name: &str, own: &Fields) -> Vec<OtherVersionField> {
        let mut releases: Vec<_> = self.all_releases.iter().collect();
        releases.sort_by_key(|release| release.version.minor().abs_diff(self.release.version.minor()));
        let mut nearest = BTreeMap::new();
        for release in releases {
            for field in json_fields(release, package, name)
                .into_keys()
                .filter(|field| !own.contains_key(field))
            {
                nearest.entry(field).or_insert(release.version);
            }
        }
        nearest
            .into_iter()
            .map(|(name, nearest)| OtherVersionField {
                name: name.to_owned(),
                nearest,
            })
            .collect()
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
        let inlined = if let GoType::Pointer(target) = &field.ty {
            target
        } else {
            &field.ty
        };
        match inlined {
            GoType::Named(package, name) if field.json_name.is_empty() => {
                fields.extend(json_fields(release, package, name));
            }
            _ => drop(fields.insert(&field.json_name, field)),
        }
    }
    fields
}
