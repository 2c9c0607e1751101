//! Small questions about the types that declarations name.

use gosyn::ast::{Expression, FuncDecl};

/// `T` for both `T` and `*T`.
pub fn pointee(type_expression: &Expression) -> &Expression {
    match type_expression {
        Expression::TypePointer(pointer) => &pointer.typ,
        Expression::Star(star) => &star.right,
        _ => type_expression,
    }
}

/// The `T` of a method of `T` or `*T`. `None` for a function, and for a method of a generic type.
pub fn receiver_type(function: &FuncDecl) -> Option<&str> {
    let receiver = function.recv.as_ref()?.list.first()?;
    match pointee(&receiver.typ) {
        Expression::Ident(identifier) => Some(&identifier.name),
        _ => None,
    }
}
