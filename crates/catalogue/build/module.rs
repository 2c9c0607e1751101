//! Parses the Rust module that kopium has generated from one version of one CRD.

use std::collections::BTreeMap;
use std::fmt::Write;

use syn::ext::IdentExt;
use syn::{Attribute, Expr, ExprLit, GenericArgument, Ident, Item, Lit, LitStr, PathArguments};

use crate::Result;
use crate::interner::Interner;
use crate::model::TextId;

pub(crate) struct Module {
    /// Absent if the CRD has no `spec` with fields.
    pub(crate) header: Option<Header>,
    /// By name. kopium can give two types the same name.
    pub(crate) declarations: BTreeMap<String, Vec<Declaration>>,
}

/// What the `#[kube(…)]` attributes say of the resource.
#[derive(Default)]
pub(crate) struct Header {
    pub(crate) kind: String,
    pub(crate) version: String,
    pub(crate) is_namespaced: bool,
    /// The name of the struct that has these attributes.
    pub(crate) spec_type: String,
    pub(crate) status_type: Option<String>,
}

pub(crate) enum Declaration {
    Struct(Struct),
    /// The values, as they are written in JSON.
    Enum(Vec<String>),
}

pub(crate) struct Struct {
    pub(crate) description: Option<TextId>,
    pub(crate) members: Vec<Member>,
}

pub(crate) struct Member {
    /// As it is written in JSON.
    pub(crate) name: String,
    pub(crate) ty: RustType,
    pub(crate) description: Option<TextId>,
}

pub(crate) enum RustType {
    Option(Box<Self>),
    Vec(Box<Self>),
    /// A map from strings to this type.
    Map(Box<Self>),
    /// The last segment of a path, such as `String`, `Value` or `IssuerAcme`.
    Named(String),
}

impl Module {
    /// The descriptions go into `texts`.
    pub(crate) fn parse(source: &str, texts: &mut Interner<String>) -> Result<Self> {
        let mut module = Self {
            header: None,
            declarations: BTreeMap::new(),
        };
        for item in syn::parse_file(&abridge(source, texts)?)?.items {
            let (name, declaration) = match item {
                Item::Struct(item) => {
                    if item.attrs.iter().any(|attribute| attribute.path().is_ident("kube")) {
                        module.header = Some(read_header(&item)?);
                    }
                    (item.ident.to_string(), read_struct(&item)?)
                }
                Item::Enum(item) => (item.ident.to_string(), read_enum(&item)?),
                _ => continue,
            };
            module.declarations.entry(name).or_default().push(declaration);
        }
        Ok(module)
    }
}

/// Cuts the source to a quarter, because a build script's parser is not optimised. Each doc comment becomes
/// `#[doc = ID]`, with the id of its text, and the attributes that say nothing of the schema go.
fn abridge(source: &str, texts: &mut Interner<String>) -> Result<String> {
    const OPTIONAL: &str = r#"#[serde(default, skip_serializing_if = "Option::is_none""#;

    let mut abridged = String::new();
    let mut comment = Vec::new();
    for line in source.lines().map(str::trim_ascii_start) {
        if let Some(text) = line.strip_prefix("///") {
            comment.push(text.strip_prefix(' ').unwrap_or(text));
            continue;
        }
        if !comment.is_empty() {
            write!(abridged, "#[doc={}]", texts.intern(comment.join("\n")))?;
            comment.clear();
        }
        match line.strip_prefix(OPTIONAL) {
            Some(")]") => {}
            Some(rest) => write!(abridged, "#[serde({}", rest.trim_start_matches(','))?,
            None if line.starts_with("#[derive(") => {}
            None => abridged.push_str(line),
        }
        abridged.push('\n');
    }
    Ok(abridged)
}

fn read_header(spec: &syn::ItemStruct) -> Result<Header> {
    let mut header = Header {
        spec_type: spec.ident.to_string(),
        ..Header::default()
    };
    for (name, value) in arguments_of("kube", &spec.attrs)? {
        match name.as_str() {
            "kind" => header.kind = value,
            "version" => header.version = value,
            "namespaced" => header.is_namespaced = true,
            "status" => header.status_type = Some(value),
            _ => {}
        }
    }
    Ok(header)
}

fn read_struct(item: &syn::ItemStruct) -> Result<Declaration> {
    let mut members = Vec::new();
    for field in &item.fields {
        members.push(Member {
            name: json_name(field.ident.as_ref().ok_or("a field has no name")?, &field.attrs)?,
            ty: read_type(&field.ty)?,
            description: description(&field.attrs),
        });
    }
    Ok(Declaration::Struct(Struct {
        description: description(&item.attrs),
        members,
    }))
}

fn read_enum(item: &syn::ItemEnum) -> Result<Declaration> {
    let mut values = Vec::new();
    for variant in &item.variants {
        values.push(json_name(&variant.ident, &variant.attrs)?);
    }
    Ok(Declaration::Enum(values))
}

fn read_type(ty: &syn::Type) -> Result<RustType> {
    let syn::Type::Path(path) = ty else {
        return Err("a type is not a path".into());
    };
    let segment = path.path.segments.last().ok_or("a path is empty")?;
    let name = segment.ident.to_string();
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else {
        return Ok(RustType::Named(name));
    };
    let Some(GenericArgument::Type(last_argument)) = arguments.args.last() else {
        return Err(format!("`{name}` has no type among its arguments").into());
    };
    let inner = Box::new(read_type(last_argument)?);
    match name.as_str() {
        "Option" => Ok(RustType::Option(inner)),
        "Vec" => Ok(RustType::Vec(inner)),
        "BTreeMap" => Ok(RustType::Map(inner)),
        _ => Ok(RustType::Named(name)),
    }
}

/// The name of a field or a variant, as serde writes it.
fn json_name(ident: &Ident, attributes: &[Attribute]) -> Result<String> {
    for (name, value) in arguments_of("serde", attributes)? {
        if name == "rename" {
            return Ok(value);
        }
    }
    Ok(ident.unraw().to_string())
}

/// The names and values in each attribute of the form `#[PATH(name = "value", flag)]`. A flag's value is empty.
fn arguments_of(path: &str, attributes: &[Attribute]) -> Result<Vec<(String, String)>> {
    let mut arguments = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(path)) {
        attribute.parse_nested_meta(|argument| {
            let name = argument.path.require_ident()?.to_string();
            let value = if argument.input.peek(syn::Token![=]) {
                argument.value()?.parse::<LitStr>()?.value()
            } else {
                String::new()
            };
            arguments.push((name, value));
            Ok(())
        })?;
    }
    Ok(arguments)
}

/// Reads what [`abridge`] has left of a doc comment.
fn description(attributes: &[Attribute]) -> Option<TextId> {
    let attribute = attributes.iter().find(|attribute| attribute.path().is_ident("doc"))?;
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Int(id), .. }) => id.base10_parse().ok(),
        _ => None,
    }
}
