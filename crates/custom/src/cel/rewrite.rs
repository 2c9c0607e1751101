//! Rewrites a parsed rule where the interpreter's CEL differs from the server's, and adds the calls that charge its
//! work to the budget.

use std::mem::take;

use kube_cel::cel::IdedExpr;
use kube_cel::cel::common::ast::{CallExpr, EntryExpr, Expr, LiteralValue, operators};

use super::budget::{CHARGE, GUARD_INSERTION, GUARD_TEMPLATE};
use crate::error::SkipReason;

/// Adds to `field_paths` each path that the rule reads from `self`.
pub(super) fn rewrite(node: &mut IdedExpr, field_paths: &mut Vec<Vec<String>>) -> Result<(), SkipReason> {
    for child in children(&mut node.expr)? {
        rewrite(child, field_paths)?;
    }
    match &mut node.expr {
        // The interpreter can index an optional value, but cannot select a field of one.
        Expr::Select(select) if is_optional(&select.operand) => {
            let key = string_literal(&unescape(&select.field));
            let indexed = call(operators::INDEX, None, vec![take(&mut select.operand), key]);
            let is_presence_test = select.test;
            *node = if is_presence_test {
                call("hasValue", Some(indexed), Vec::new())
            } else {
                indexed
            };
        }
        Expr::Select(select) => {
            select.field = unescape(&select.field);
            field_paths.extend(path_from_self(node));
        }
        Expr::Call(called) => {
            let builds_value = matches!(
                (called.func_name.as_str(), called.args.len()),
                ("replace", 2..) | ("join", 1) | ("format" | operators::ADD, _)
            );
            rewrite_call(called);
            if builds_value {
                wrap(CHARGE, node);
            }
        }
        Expr::Comprehension(comprehension) => match &mut comprehension.loop_step.expr {
            // The parser expands `all` and `exists` to loops. The library's functions treat errors as the server does.
            Expr::Call(step) if let Some(name) = quantifier_name(step) => {
                let collection = take(&mut comprehension.iter_range);
                let variable = new_node(Expr::Ident(take(&mut comprehension.iter_var)));
                let predicate = take(&mut step.args[1]);
                *node = call(name, Some(collection), vec![variable, predicate]);
            }
            _ => wrap(CHARGE, &mut comprehension.iter_range),
        },
        _ => {}
    }
    Ok(())
}

fn rewrite_call(called: &mut CallExpr) {
    match (called.func_name.as_str(), called.args.as_mut_slice()) {
        // The interpreter's `a.?b` fails where there is no `b`, but its `a[?"b"]` is right.
        (operators::OPT_SELECT, [_, key]) => {
            if let Expr::Literal(LiteralValue::String(name)) = &key.expr {
                *key = string_literal(&unescape(name.inner()));
            }
            called.func_name = operators::OPT_INDEX.into();
        }
        // Called as functions, these would hide an error in their first argument behind one of their own.
        ("size" | "string" | "int" | "uint" | "double" | "matches", [_, ..]) if called.target.is_none() => {
            called.target = Some(Box::new(called.args.remove(0)));
        }
        ("replace", [_, inserted, ..]) | ("join", [inserted]) => wrap(GUARD_INSERTION, inserted),
        ("format", args) => {
            if let Some(template) = called.target.as_deref_mut().or(args.first_mut()) {
                wrap(GUARD_TEMPLATE, template);
            }
        }
        _ => {}
    }
}

fn children(expr: &mut Expr) -> Result<Vec<&mut IdedExpr>, SkipReason> {
    let mut children = Vec::new();
    match expr {
        Expr::Ident(_) | Expr::Literal(_) => {}
        Expr::Select(select) => children.push(&mut *select.operand),
        Expr::Call(called) => {
            children.extend(called.target.as_deref_mut());
            children.extend(&mut called.args);
        }
        Expr::List(list) => children.extend(&mut list.elements),
        Expr::Map(map) => {
            for entry in &mut map.entries {
                match &mut entry.expr {
                    EntryExpr::MapEntry(entry) => children.extend([&mut entry.key, &mut entry.value]),
                    EntryExpr::StructField(field) => children.push(&mut field.value),
                }
            }
        }
        Expr::Comprehension(comprehension) => {
            children.push(&mut comprehension.iter_range);
            children.push(&mut comprehension.loop_step);
        }
        // The interpreter would panic.
        Expr::Struct(_) | Expr::Unspecified => return Err(SkipReason::BuildsObject),
    }
    Ok(children)
}

/// The macro that the parser turned into a loop with this step.
fn quantifier_name(step: &CallExpr) -> Option<&'static str> {
    match step.func_name.as_str() {
        operators::LOGICAL_AND => Some("all"),
        operators::LOGICAL_OR => Some("exists"),
        _ => None,
    }
}

/// Whether the node yields an optional value. `oldSelf` does, because a rule that reads it runs on a new object only if
/// it sets `optionalOldSelf`.
fn is_optional(node: &IdedExpr) -> bool {
    match &node.expr {
        Expr::Ident(name) => name == "oldSelf",
        Expr::Call(called) if called.func_name == operators::INDEX => is_optional(&called.args[0]),
        Expr::Call(called) => called.func_name == operators::OPT_INDEX,
        _ => false,
    }
}

fn path_from_self(node: &IdedExpr) -> Option<Vec<String>> {
    match &node.expr {
        Expr::Ident(name) if name == "self" => Some(Vec::new()),
        Expr::Select(select) => {
            let mut path = path_from_self(&select.operand)?;
            path.push(select.field.clone());
            Some(path)
        }
        _ => None,
    }
}

/// The name of the field that a rule calls `max__dash__age` or `__namespace__`.
fn unescape(name: &str) -> String {
    let mut unescaped = String::new();
    for (index, part) in name.split("__").enumerate() {
        let is_escape = index % 2 == 1;
        unescaped += match part {
            "dash" if is_escape => "-",
            "dot" if is_escape => ".",
            "slash" if is_escape => "/",
            "underscores" if is_escape => "__",
            _ => part,
        };
    }
    unescaped
}

/// Replaces `node` with `function(node)`.
fn wrap(function: &str, node: &mut IdedExpr) {
    *node = call(function, None, vec![take(node)]);
}

fn call(function: &str, target: Option<IdedExpr>, args: Vec<IdedExpr>) -> IdedExpr {
    new_node(Expr::Call(CallExpr {
        func_name: function.into(),
        target: target.map(Box::new),
        args,
    }))
}

fn string_literal(text: &str) -> IdedExpr {
    new_node(Expr::Literal(LiteralValue::String(text.into())))
}

fn new_node(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}
