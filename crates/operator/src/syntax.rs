//! Small questions about Go's syntax tree.

use manifix_go::ast::{self, Declaration, Element, Expression};
use manifix_go::token::Operator;
use manifix_go::{TypeDecl, pointee, tag_value};

/// `f` for both `f` and `x.f`.
pub(crate) fn last_name(expression: &Expression) -> Option<&ast::Ident> {
    match expression {
        Expression::Ident(name) => Some(name),
        Expression::Selector(selector) => Some(&selector.sel),
        _ => None,
    }
}

/// Whether the expression is `name` or `x.name`.
pub(crate) fn is_named(expression: &Expression, name: &str) -> bool {
    last_name(expression).is_some_and(|last| last.name == name)
}

/// The name of the function or method that is called. Empty if it has none, as a function literal does not.
pub(crate) fn callee(call: &ast::Call) -> &str {
    last_name(&call.func).map_or("", |last| &last.name)
}

/// `x` in `x.f()`, which may be a value or a package.
pub(crate) fn receiver(call: &ast::Call) -> Option<&Expression> {
    match &*call.func {
        Expression::Selector(selector) => Some(&selector.x),
        _ => None,
    }
}

pub(crate) fn as_call(expression: &Expression) -> Option<&ast::Call> {
    match expression {
        Expression::Call(call) => Some(call),
        _ => None,
    }
}

/// The composite literal in `T{}` or `&T{}`.
pub(crate) fn as_literal(expression: &Expression) -> Option<&ast::CompositeLit> {
    match expression {
        Expression::CompositeLit(literal) => Some(literal),
        Expression::Operation(unary) if unary.op == Operator::And && unary.y.is_none() => as_literal(&unary.x),
        _ => None,
    }
}

/// The value that a struct literal gives to one field.
pub(crate) fn field_value<'a>(literal: &'a ast::CompositeLit, field: &str) -> Option<&'a Expression> {
    for element in &literal.val.values {
        if let Some(Element::Expr(key)) = &element.key
            && let Element::Expr(value) = &element.val
            && is_named(key, field)
        {
            return Some(value);
        }
    }
    None
}

/// The names by which a field is selected: its own, or that of its type if it is embedded.
pub(crate) fn field_names(field: &ast::Field) -> impl Iterator<Item = &str> {
    let identifiers = field.name.iter().chain(embedded_name(field));
    identifiers.map(|identifier| identifier.name.as_str())
}

pub(crate) fn has_name(field: &ast::Field, name: &str) -> bool {
    field_names(field).any(|own| own == name)
}

/// The name of the type of an embedded field. `None` for an ordinary field.
fn embedded_name(field: &ast::Field) -> Option<&ast::Ident> {
    if !field.name.is_empty() {
        return None;
    }
    last_name(pointee(&field.typ))
}

/// The name in a field's `json` tag, which is empty if the field is inlined. `None` if it has no such tag, or `-`.
pub(crate) fn json_name(field: &ast::Field) -> Option<String> {
    let tag = tag_value(&field.tag.as_ref()?.value, "json")?;
    let name = tag.split(',').next()?;
    (name != "-").then(|| name.to_owned())
}

pub(crate) fn embeds(fields: &[ast::Field], type_name: &str) -> bool {
    let mut embedded = fields.iter().filter_map(embedded_name);
    embedded.any(|identifier| identifier.name == type_name)
}

/// The tree position of the `func`, `type`, `const` or `var` that starts a declaration.
pub(crate) fn keyword_position(declaration: &Declaration) -> usize {
    match declaration {
        Declaration::Function(function) => function.typ.pos,
        Declaration::Type(group) => group.pos0,
        Declaration::Const(group) => group.pos0,
        Declaration::Variable(group) => group.pos0,
    }
}

/// Whether it is the name of a predeclared string, boolean or number type.
pub(crate) fn is_basic_type(name: &str) -> bool {
    matches!(name, "string" | "bool" | "byte" | "rune") || is_number_type(name)
}

/// Whether it is `int`, `uint` or `float`, with or without a width.
pub(crate) fn is_number_type(name: &str) -> bool {
    let without_width = name.trim_end_matches(|c: char| c.is_ascii_digit());
    matches!(without_width, "int" | "uint" | "float")
}

/// Whether the type is what kubebuilder calls a root: a kind, or the list of a kind.
pub(crate) fn is_root(declared: TypeDecl) -> bool {
    let fields = declared.fields();
    is_kind(declared) || (embeds(fields, "TypeMeta") && embeds(fields, "ListMeta"))
}

pub(crate) fn is_kind(declared: TypeDecl) -> bool {
    let fields = declared.fields();
    embeds(fields, "TypeMeta") && embeds(fields, "ObjectMeta")
}
