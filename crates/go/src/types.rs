//! Small questions about the types that declarations name.

use gosyn::ast::{Expression, FuncDecl};

/// `T` for both `T` and `*T`.
pub fn pointee(written: &Expression) -> &Expression {
    match written {
        Expression::TypePointer(it) => &it.typ,
        Expression::Star(it) => &it.right,
        _ => written,
    }
}

/// The `T` of a method of `T` or `*T`.
pub fn receiver_type(function: &FuncDecl) -> Option<&str> {
    match pointee(&function.recv.as_ref()?.list.first()?.typ) {
        Expression::Ident(it) => Some(&it.name),
        _ => None,
    }
}
