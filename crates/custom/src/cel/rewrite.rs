//! Rewrites a parsed rule where the interpreter's CEL is not the server's, and makes it pay for its work.

use std::mem::take;

use kube_cel::cel::IdedExpr;
use kube_cel::cel::common::ast::{CallExpr, EntryExpr, Expr, LiteralValue, operators};

use super::Flaw;
use super::library::{FILLER, SPEND, TEMPLATE};

/// Adds to `fields` each path that the rule reads from `self`.
pub(super) fn rewrite(node: &mut IdedExpr, fields: &mut Vec<Vec<String>>) -> Result<(), Flaw> {
    for child in children(&mut node.expr)? {
        rewrite(child, fields)?;
    }
    match &mut node.expr {
        Expr::Select(select) if is_optional(&select.operand) => {
            let key = text(&unescape(&select.field));
            let selected = call(operators::INDEX, None, vec![take(&mut select.operand), key]);
            *node = if select.test {
                call("hasValue", Some(selected), Vec::new())
            } else {
                selected
            };
        }
        Expr::Select(select) => {
            select.field = unescape(&select.field);
            fields.extend(path_from_self(node));
        }
        Expr::Call(called) => match (called.func_name.as_str(), called.args.as_mut_slice()) {
            // The interpreter's `a.?b` fails where there is no `b`, but its `a[?"b"]` is right.
            (operators::OPT_SELECT, [_, key]) => {
                if let Expr::Literal(LiteralValue::String(name)) = &key.expr {
                    *key = text(&unescape(name.inner()));
                }
                called.func_name = operators::OPT_INDEX.into();
            }
            // Called as functions, these would hide an error in their first argument behind one of their own.
            ("size" | "string" | "int" | "uint" | "double" | "matches", [_, ..]) if called.target.is_none() => {
                called.target = Some(Box::new(called.args.remove(0)));
            }
            ("replace", [_, filler, ..]) | ("join", [filler]) => {
                wrap(FILLER, filler);
                wrap(SPEND, node);
            }
            ("format", args) => {
                called
                    .target
                    .as_deref_mut()
                    .or(args.first_mut())
                    .into_iter()
                    .for_each(|it| wrap(TEMPLATE, it));
                wrap(SPEND, node);
            }
            (operators::ADD, _) => wrap(SPEND, node),
            _ => {}
        },
        Expr::Comprehension(each) => match &mut each.loop_step.expr {
            Expr::Call(step) if let Some(name) = quantifier(step) => {
                let variable = IdedExpr {
                    id: 0,
                    expr: Expr::Ident(take(&mut each.iter_var)),
                };
                *node = call(
                    name,
                    Some(take(&mut each.iter_range)),
                    vec![variable, take(&mut step.args[1])],
                );
            }
            _ => wrap(SPEND, &mut each.iter_range),
        },
        _ => {}
    }
    Ok(())
}

fn children(expr: &mut Expr) -> Result<Vec<&mut IdedExpr>, Flaw> {
    Ok(match expr {
        Expr::Ident(_) | Expr::Literal(_) => Vec::new(),
        Expr::Select(select) => vec![&mut select.operand],
        Expr::Call(called) => called
            .target
            .as_deref_mut()
            .into_iter()
            .chain(&mut called.args)
            .collect(),
        Expr::List(list) => list.elements.iter_mut().collect(),
        Expr::Map(map) => (map.entries.iter_mut())
            .flat_map(|entry| match &mut entry.expr {
                EntryExpr::MapEntry(entry) => vec![&mut entry.key, &mut entry.value],
                EntryExpr::StructField(field) => vec![&mut field.value],
            })
            .collect(),
        Expr::Comprehension(each) => vec![&mut each.iter_range, &mut each.loop_step],
        // The interpreter would panic.
        Expr::Struct(_) | Expr::Unspecified => return Err(Flaw::Unsupported("builds an object, which manifix cannot")),
    })
}

/// The macro that the parser turned into a loop with this step.
fn quantifier(step: &CallExpr) -> Option<&'static str> {
    match step.func_name.as_str() {
        operators::LOGICAL_AND => Some("all"),
        operators::LOGICAL_OR => Some("exists"),
        _ => None,
    }
}

/// `oldSelf` counts, because a rule that reads it runs on a new object only if it is optional.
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
        Expr::Select(select) => Some([path_from_self(&select.operand)?, vec![select.field.clone()]].concat()),
        _ => None,
    }
}

/// The field that a rule calls `max__dash__age` or `__namespace__`.
fn unescape(name: &str) -> String {
    let part = |(index, part)| match (index % 2, part) {
        (1, "dash") => "-",
        (1, "dot") => ".",
        (1, "slash") => "/",
        (1, "underscores") => "__",
        _ => part,
    };
    name.split("__").enumerate().map(part).collect()
}

fn wrap(function: &str, node: &mut IdedExpr) {
    *node = call(function, None, vec![take(node)]);
}

fn call(function: &str, target: Option<IdedExpr>, args: Vec<IdedExpr>) -> IdedExpr {
    IdedExpr {
        id: 0,
        expr: Expr::Call(CallExpr {
            func_name: function.into(),
            target: target.map(Box::new),
            args,
        }),
    }
}

fn text(text: &str) -> IdedExpr {
    IdedExpr {
        id: 0,
        expr: Expr::Literal(LiteralValue::String(text.into())),
    }
}
