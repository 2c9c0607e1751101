//! Turns the Rust types of one resource back into its schema. Where kopium has lost something, the schema is lenient.

use std::collections::HashMap;

use crate::interner::Interner;
use crate::model::{Field, Resource, TextId, Type, TypeId};
use crate::module::{Declaration, Header, Member, Module, RustType, Struct};

/// kopium puts Kubernetes' own `ObjectReference` in the place of any object with exactly these fields.
const OBJECT_REFERENCE_FIELDS: [&str; 7] = [
    "apiVersion",
    "fieldPath",
    "kind",
    "name",
    "namespace",
    "resourceVersion",
    "uid",
];

/// It puts `Condition` in the place of any item of `conditions` that has at least these.
const CONDITION_FIELDS: [&str; 5] = ["lastTransitionTime", "message", "reason", "status", "type"];

/// The resource that `module` declares, if any. Its types go into `types`.
pub(crate) fn convert(module: &Module, texts: &Interner<String>, types: &mut Interner<Type>) -> Option<Resource> {
    let header = module.header.as_ref()?;
    let mut converter = Converter {
        module,
        uses: count_uses(module, header),
        texts,
        types,
    };
    Some(Resource {
        kind: header.kind.clone(),
        version: header.version.clone(),
        is_namespaced: header.is_namespaced,
        has_status_subresource: header.status_type.is_some(),
        root: converter.root(header),
    })
}

/// How many fields have each named type.
fn count_uses<'a>(module: &'a Module, header: &'a Header) -> HashMap<&'a str, usize> {
    let mut names = vec![header.spec_type.as_str()];
    names.extend(header.status_type.as_deref());
    for (_, declared) in structs_of(module) {
        names.extend(declared.members.iter().map(|member| innermost_name(&member.ty)));
    }
    let mut uses = HashMap::new();
    for name in names {
        *uses.entry(name).or_default() += 1;
    }
    uses
}

fn structs_of(module: &Module) -> Vec<(&str, &Struct)> {
    let mut structs = Vec::new();
    for (name, declarations) in &module.declarations {
        for declaration in declarations {
            if let Declaration::Struct(declared) = declaration {
                structs.push((name.as_str(), declared));
            }
        }
    }
    structs
}

fn innermost_name(ty: &RustType) -> &str {
    match ty {
        RustType::Option(inner) | RustType::Vec(inner) | RustType::Map(inner) => innermost_name(inner),
        RustType::Named(name) => name,
    }
}

struct Converter<'a> {
    module: &'a Module,
    uses: HashMap<&'a str, usize>,
    texts: &'a Interner<String>,
    types: &'a mut Interner<Type>,
}

impl<'a> Converter<'a> {
    fn root(&mut self, header: &Header) -> TypeId {
        let mut fields = vec![
            self.top_level_field("spec", Some(&header.spec_type)),
            self.top_level_field("status", header.status_type.as_deref()),
        ];
        for name in self.dropped_top_level_fields(header) {
            fields.push(self.top_level_field(&name, None));
        }
        self.types.intern(Type::Object(fields))
    }

    fn top_level_field(&mut self, name: &str, type_name: Option<&str>) -> Field {
        let description = match type_name.and_then(|type_name| self.declaration(type_name)) {
            Some(Declaration::Struct(declared)) => declared.description,
            _ => None,
        };
        let ty = type_name.map_or(Type::Any, |type_name| self.named_type(type_name));
        Field {
            name: name.to_owned(),
            ty: self.types.intern(ty),
            required: false,
            description,
        }
    }

    /// kopium drops the fields beside `spec` and `status`, but still declares their structs. It leaves `Spec` out of
    /// their names, so `ApplicationOperation` tells of `operation`, and `CiliumNetworkPolicys` of `specs`.
    fn dropped_top_level_fields(&self, header: &Header) -> Vec<String> {
        let kind = header.spec_type.trim_end_matches("Spec");
        let mut names = Vec::new();
        for (type_name, declared) in structs_of(self.module) {
            let member_names = declared.members.iter().map(|member| member.name.as_str());
            if self.uses.contains_key(type_name) || member_names.eq(OBJECT_REFERENCE_FIELDS) {
                continue;
            }
            match type_name.strip_prefix(kind) {
                None | Some("" | "Status") => {}
                Some("s") => names.push("specs".to_owned()),
                Some(field) => names.push(field[..1].to_lowercase() + &field[1..]),
            }
        }
        names
    }

    /// kopium names a type after its path, so `a.bC` and `aB.c` get one name, and one of them gets the wrong type.
    /// A name that is declared or used twice is therefore not trusted. That also rules out cycles.
    fn declaration(&self, name: &str) -> Option<&'a Declaration> {
        match self.module.declarations.get(name)?.as_slice() {
            [declaration] if self.uses.get(name) == Some(&1) => Some(declaration),
            _ => None,
        }
    }

    fn convert_type(&mut self, ty: &RustType) -> TypeId {
        let converted = match ty {
            RustType::Option(inner) => return self.convert_type(inner),
            RustType::Vec(item) => Type::List(self.convert_type(item)),
            RustType::Map(value) => Type::Map(self.convert_type(value)),
            RustType::Named(name) => self.named_type(name),
        };
        self.types.intern(converted)
    }

    fn named_type(&mut self, name: &str) -> Type {
        match name {
            "bool" => Type::Boolean,
            "i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64" => Type::Integer,
            "f32" | "f64" => Type::Number,
            "String" => Type::String,
            "IntOrString" => Type::IntOrString,
            "ObjectReference" => Type::Object(self.string_fields(&OBJECT_REFERENCE_FIELDS)),
            "Condition" => Type::OpenObject(self.string_fields(&CONDITION_FIELDS)),
            _ => self.declared_type(name),
        }
    }

    fn declared_type(&mut self, name: &str) -> Type {
        match self.declaration(name) {
            Some(Declaration::Enum(values)) => Type::Enum(values.clone()),
            // An object without properties may be an embedded resource's `metadata`, or take any field.
            Some(Declaration::Struct(declared)) if declared.members.is_empty() => Type::OpenObject(Vec::new()),
            Some(Declaration::Struct(declared)) => {
                Type::Object(declared.members.iter().map(|member| self.field(member)).collect())
            }
            None => Type::Any,
        }
    }

    fn field(&mut self, member: &Member) -> Field {
        let is_optional = matches!(member.ty, RustType::Option(_));
        Field {
            name: member.name.clone(),
            ty: self.convert_type(&member.ty),
            required: !is_optional && !self.mentions_default(member.description),
            description: member.description,
        }
    }

    /// The server fills in a required field that has a default. Only the description still tells of one.
    fn mentions_default(&self, description: Option<TextId>) -> bool {
        description.is_some_and(|id| self.texts.get(id).to_ascii_lowercase().contains("default"))
    }

    fn string_fields(&mut self, names: &[&str]) -> Vec<Field> {
        let ty = self.types.intern(Type::String);
        let field = |name: &&str| Field {
            name: (*name).to_owned(),
            ty,
            required: false,
            description: None,
        };
        names.iter().map(field).collect()
    }
}
