//! Small questions about Go's syntax tree.

use manifix_go::ast::{self, Element, Expression};
use manifix_go::token::Operator;
use manifix_go::{TypeDecl, pointee};

/// `f` for both `f` and `x.f`.
pub(crate) fn last_name(expression: &Expression) -> Option<&ast::Ident> {
    match expression {
        Expression::Ident(name) => Some(name),
        Expression::Selector(it) => Some(&it.sel),
        _ => None,
    }
}

pub(crate) fn is_named(expression: &Expression, name: &str) -> bool {
    last_name(expression).is_some_and(|it| it.name == name)
}

/// The name of the function or method that is called, or nothing.
pub(crate) fn callee(call: &ast::Call) -> &str {
    last_name(&call.func).map_or("", |it| &it.name)
}

/// `x` in `x.f()`.
pub(crate) fn receiver(call: &ast::Call) -> Option<&Expression> {
    if let Expression::Selector(it) = &*call.func {
        Some(&it.x)
    } else {
        None
    }
}

pub(crate) fn as_call(expression: &Expression) -> Option<&ast::Call> {
    if let Expression::Call(call) = expression {
        Some(call)
    } else {
        None
    }
}

/// The literal in `T{}` or `&T{}`.
pub(crate) fn as_literal(expression: &Expression) -> Option<&ast::CompositeLit> {
    match expression {
        Expression::CompositeLit(literal) => Some(literal),
        Expression::Operation(it) if it.op == Operator::And && it.y.is_none() => as_literal(&it.x),
        _ => None,
    }
}

/// What a literal gives for one field.
pub(crate) fn keyed<'a>(literal: &'a ast::LiteralValue, field: &str) -> Option<&'a Expression> {
    literal
        .values
        .iter()
        .find_map(|element| match (&element.key, &element.val) {
            (Some(Element::Expr(key)), Element::Expr(value)) if is_named(key, field) => Some(value),
            _ => None,
        })
}

/// The names by which a field is selected: its own, or if it is embedded that of its type.
pub(crate) fn field_names(field: &ast::Field) -> impl Iterator<Item = &str> {
    let embedded = last_name(pointee(&field.typ)).filter(|_| field.name.is_empty());
    field.name.iter().chain(embedded).map(|it| it.name.as_str())
}

pub(crate) fn embeds(fields: &[ast::Field], name: &str) -> bool {
    fields
        .iter()
        .any(|field| field.name.is_empty() && is_named(pointee(&field.typ), name))
}

/// Where the keyword of a declaration is, as a position of the tree.
pub(crate) fn keyword(declaration: &ast::Declaration) -> usize {
    match declaration {
        ast::Declaration::Function(it) => it.typ.pos,
        ast::Declaration::Type(it) => it.pos0,
        ast::Declaration::Const(it) => it.pos0,
        ast::Declaration::Variable(it) => it.pos0,
    }
}

/// Whether it is the name of a predeclared string, boolean or number.
pub(crate) fn is_basic(name: &str) -> bool {
    let sized = name.trim_end_matches(|c: char| c.is_ascii_digit());
    matches!(name, "string" | "bool" | "byte" | "rune") || matches!(sized, "int" | "uint" | "float")
}

/// Whether it is a kind, or a list of one.
pub(crate) fn is_root(declared: TypeDecl) -> bool {
    is_kind(declared)
        || ["TypeMeta", "ListMeta"]
            .iter()
            .all(|name| embeds(declared.fields(), name))
}

pub(crate) fn is_kind(declared: TypeDecl) -> bool {
    ["TypeMeta", "ObjectMeta"]
        .iter()
        .all(|name| embeds(declared.fields(), name))
}
