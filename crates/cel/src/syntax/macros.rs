//! Tells what a call is: a macro, a function with a dot in its name, or a plain call.

use super::tree::{Binding, BindingKind, Call, Expr, Kind, Loop, LoopKind, SelectMode};
use crate::error::{Error, SyntaxError};
use crate::signatures;

/// The macros that are written as methods.
pub(crate) const MACROS: [&str; 12] = [
    "all",
    "exists",
    "exists_one",
    "existsOne",
    "filter",
    "map",
    "optFlatMap",
    "optMap",
    "sortBy",
    "transformList",
    "transformMap",
    "transformMapEntry",
];

pub(super) fn interpret(mut call: Call) -> Result<Kind, Error> {
    if call.is_method
        && let Kind::Name(namespace) = &call.arguments[0].kind
    {
        let qualified = format!("{namespace}.{}", call.function.text);
        if qualified == "cel.bind" || !signatures::overloads(&qualified).is_empty() {
            call.function.span = call.function.span.cover(call.arguments.remove(0).span);
            call.function.text = qualified;
            call.is_method = false;
        }
    }
    match (call.function.text.as_str(), call.is_method) {
        ("has", false) => presence_test(call),
        ("cel.bind", false) => binding(call, BindingKind::Bind),
        ("optMap", true) => binding(call, BindingKind::OptMap),
        ("optFlatMap", true) => binding(call, BindingKind::OptFlatMap),
        (name, true) if MACROS.contains(&name) => comprehension(call),
        _ => Ok(Kind::Call(call)),
    }
}

fn presence_test(call: Call) -> Result<Kind, Error> {
    let Ok([argument]) = <[Expr; 1]>::try_from(call.arguments) else {
        return Err(Error::syntax(call.function.span, SyntaxError::HasWithoutField));
    };
    match argument.kind {
        Kind::Select(mut select) if select.mode == SelectMode::Plain => {
            select.mode = SelectMode::Presence;
            Ok(Kind::Select(select))
        }
        _ => Err(Error::syntax(argument.span, SyntaxError::HasWithoutField)),
    }
}

fn binding(call: Call, kind: BindingKind) -> Result<Kind, Error> {
    let name_span = call.function.span;
    let malformed = Error::syntax(name_span, SyntaxError::BadMacro);
    let Ok([first, second, body]) = <[Expr; 3]>::try_from(call.arguments) else {
        return Err(malformed);
    };
    let (variable, value) = match kind {
        BindingKind::Bind => (first, second),
        BindingKind::OptMap | BindingKind::OptFlatMap => (second, first),
    };
    let Kind::Name(variable) = variable.kind else {
        return Err(malformed);
    };
    Ok(Kind::Binding(Box::new(Binding {
        kind,
        name_span,
        variable,
        value,
        body,
    })))
}

fn comprehension(call: Call) -> Result<Kind, Error> {
    let name_span = call.function.span;
    let malformed = || Error::syntax(name_span, SyntaxError::BadMacro);
    let written = call.arguments.len() - 1;
    let (kind, variable_count) = match (call.function.text.as_str(), written) {
        ("all", 2 | 3) => (LoopKind::All, written - 1),
        ("exists", 2 | 3) => (LoopKind::Exists, written - 1),
        ("exists_one", 2 | 3) | ("existsOne", 3) => (LoopKind::ExistsOne, written - 1),
        ("filter", 2) => (LoopKind::Filter, 1),
        ("map", 2 | 3) => (LoopKind::Map, 1),
        ("sortBy", 2) => (LoopKind::SortBy, 1),
        ("transformList", 3 | 4) => (LoopKind::Map, 2),
        ("transformMap", 3 | 4) => (LoopKind::TransformMap, 2),
        ("transformMapEntry", 3 | 4) => (LoopKind::TransformMapEntry, 2),
        _ => return Err(malformed()),
    };
    let mut arguments = call.arguments.into_iter();
    let range = arguments.next().ok_or_else(malformed)?;
    let body = arguments.next_back().ok_or_else(malformed)?;
    let mut variables = Vec::new();
    for argument in arguments.by_ref().take(variable_count) {
        match argument.kind {
            Kind::Name(name) if !variables.contains(&name) => variables.push(name),
            _ => return Err(malformed()),
        }
    }
    Ok(Kind::Loop(Box::new(Loop {
        kind,
        name_span,
        range,
        variables,
        filter: arguments.next(),
        body,
    })))
}
