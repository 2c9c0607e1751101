//! Small questions about Go's syntax tree.

use manifix_go::ast::{self, Expression};
use manifix_go::{TypeDecl, tag_value, unquote};

pub(crate) fn identifier(expression: &Expression) -> Option<&str> {
    match expression {
        Expression::Ident(identifier) => Some(&identifier.name),
        _ => None,
    }
}

pub(crate) fn string_literal(expression: &Expression) -> Option<String> {
    match expression {
        Expression::BasicLit(literal) => unquote(&literal.value),
        _ => None,
    }
}

pub(crate) fn is_embedded(field: &ast::Field) -> bool {
    field.name.is_empty()
}

pub(crate) fn is_exported(name: &ast::Ident) -> bool {
    name.name.starts_with(char::is_uppercase)
}

/// Whether the type is a struct with a `json` tag on any field, which marks it as part of an API.
pub(crate) fn has_json_tags(decl: TypeDecl) -> bool {
    decl.fields().iter().any(|field| JsonTag::of(field).is_some())
}

pub(crate) fn has_json_field(decl: TypeDecl, name: &str) -> bool {
    decl.fields()
        .iter()
        .filter_map(JsonTag::of)
        .any(|tag| tag.name() == name)
}

/// The value of a field's `json` tag, such as `size,omitempty`.
pub(crate) struct JsonTag(String);

impl JsonTag {
    pub(crate) fn of(field: &ast::Field) -> Option<Self> {
        tag_value(&field.tag.as_ref()?.value, "json").map(Self)
    }

    pub(crate) fn name(&self) -> &str {
        self.0.split(',').next().unwrap_or_default()
    }

    pub(crate) fn has_option(&self, option: &str) -> bool {
        self.0.split(',').skip(1).any(|written| written == option)
    }

    pub(crate) fn is_inline(&self) -> bool {
        self.name().is_empty() || self.has_option("inline")
    }

    pub(crate) fn omits_field(&self) -> bool {
        self.0 == "-"
    }
}
