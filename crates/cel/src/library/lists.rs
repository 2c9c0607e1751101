//! The functions on lists and sets.

use std::cmp::Ordering;
use std::sync::Arc;

use super::comparison::{order, position};
use super::{Invocation, Outcome, byte_length, operators};
use crate::Value::{self, Bool, Int};
use crate::error::Failure;
use crate::value::{List, ListKind};
use crate::{Budget, Type};

pub(super) fn call(invocation: &mut Invocation) -> Option<Outcome> {
    let (items, rest) = match (invocation.function, invocation.arguments) {
        ("size", [Value::Map(map)]) => return Some(Ok(Value::count(map.entries.len()))),
        ("lists.range", &[Int(count)]) => {
            let paid = invocation
                .budget
                .spend(usize::try_from(count.max(0)).unwrap_or(usize::MAX));
            return Some(paid.map(|()| Value::list((0..count).map(Int))));
        }
        (_, [Value::List(list), rest @ ..]) => (list.items.as_slice(), rest),
        _ => return None,
    };
    let budget = &mut *invocation.budget;
    let index_or_none = |found: Option<usize>| found.map_or(Int(-1), Value::count);
    Some(match (invocation.function, rest) {
        ("size", []) => Ok(Value::count(items.len())),
        ("first", []) => Ok(Value::optional(items.first().cloned())),
        ("last", []) => Ok(Value::optional(items.last().cloned())),
        ("indexOf", [item]) => position(items, item, budget).map(index_or_none),
        ("lastIndexOf", [item]) => {
            let from_end = position(items.iter().rev(), item, budget);
            from_end.map(|found| index_or_none(found.map(|index| items.len() - 1 - index)))
        }
        ("isSorted", []) => {
            let is_sorted = || items.is_sorted_by(|a, b| order(a, b) != Some(Ordering::Greater));
            traverse(items, budget).map(|()| Bool(is_sorted()))
        }
        ("min", []) => extreme("min", items, Ordering::Less, budget),
        ("max", []) => extreme("max", items, Ordering::Greater, budget),
        ("sum", []) => sum(items, invocation.result_type, budget),
        ("sort", []) => sorted_by_keys(items.iter().map(|item| (item.clone(), item.clone())).collect(), budget),
        ("reverse", []) => budget
            .spend(items.len())
            .map(|()| Value::list(items.iter().rev().cloned())),
        ("distinct", []) => add_missing(Vec::new(), items, budget).map(Value::list),
        ("slice", &[Int(start), Int(end)]) => slice(items, start, end, budget),
        ("flatten", []) => flatten(items, 1, budget).map(Value::list),
        ("flatten", [Int(..0)]) => Err(Failure::bad_argument("flatten")),
        ("flatten", &[Int(depth)]) => flatten(items, depth, budget).map(Value::list),
        ("sets.contains", [Value::List(other)]) => contains_all(items, &other.items, budget).map(Bool),
        ("sets.equivalent", [Value::List(other)]) => are_equivalent(items, &other.items, budget).map(Bool),
        ("sets.intersects", [Value::List(other)]) => intersects(items, &other.items, budget).map(Bool),
        _ => return None,
    })
}

/// The server charges for the whole list, wherever the item is.
pub(super) fn contains(items: &[Value], wanted: &Value, budget: &mut Budget) -> Result<bool, Failure> {
    budget.spend(items.len())?;
    Ok(position(items, wanted, budget)?.is_some())
}

fn contains_all(items: &[Value], wanted: &[Value], budget: &mut Budget) -> Result<bool, Failure> {
    for item in wanted {
        if !contains(items, item, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn are_equivalent(one: &[Value], other: &[Value], budget: &mut Budget) -> Result<bool, Failure> {
    Ok(contains_all(one, other, budget)? && contains_all(other, one, budget)?)
}

fn intersects(one: &[Value], other: &[Value], budget: &mut Budget) -> Result<bool, Failure> {
    budget.spend_steps(other.len())?;
    for item in other {
        if contains(one, item, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn traverse(items: &[Value], budget: &mut Budget) -> Result<(), Failure> {
    items
        .iter()
        .try_for_each(|item| budget.spend_steps(1 + byte_length(item)))
}

/// The first item that no other is `beyond`.
fn extreme(function: &str, items: &[Value], beyond: Ordering, budget: &mut Budget) -> Outcome {
    traverse(items, budget)?;
    let is_beyond = |item, best| order(item, best) == Some(beyond);
    let best = items
        .iter()
        .reduce(|best, item| if is_beyond(item, best) { item } else { best });
    best.cloned().ok_or_else(|| Failure::bad_argument(function))
}

fn sum(items: &[Value], result_type: &Type, budget: &mut Budget) -> Outcome {
    budget.spend(items.len())?;
    let mut total = match (result_type, items.first()) {
        (Type::Double, _) | (_, Some(Value::Double(_))) => Value::Double(0.0),
        (Type::Duration, _) | (_, Some(Value::Duration(_))) => Value::Duration(0),
        (Type::Uint, _) | (_, Some(Value::Uint(_))) => Value::Uint(0),
        _ => Int(0),
    };
    for item in items {
        let added = operators::arithmetic("+", &total, item).ok_or_else(|| Failure::no_overload("sum"))?;
        total = added.ok_or(Failure::Overflow)?;
    }
    Ok(total)
}

/// Each item comes with the key that it is sorted by.
pub(crate) fn sorted_by_keys(mut pairs: Vec<(Value, Value)>, budget: &mut Budget) -> Outcome {
    for (_, key) in &pairs {
        budget.spend(1 + byte_length(key))?;
        let first = &pairs[0].1;
        if first.type_name() != key.type_name() {
            return Err(Failure::bad_argument("sort"));
        }
        if order(first, key).is_none() {
            return Err(Failure::Unsupported);
        }
    }
    pairs.sort_by(|(_, a), (_, b)| order(a, b).unwrap_or(Ordering::Equal));
    Ok(Value::list(pairs.into_iter().map(|(item, _)| item)))
}

fn slice(items: &[Value], start: i64, end: i64, budget: &mut Budget) -> Outcome {
    let range = usize::try_from(start).ok().zip(usize::try_from(end).ok());
    let part = range.and_then(|(start, end)| items.get(start..end));
    let part = part.ok_or(Failure::IndexOutOfBounds)?;
    budget.spend(part.len())?;
    Ok(Value::list(part.iter().cloned()))
}

fn flatten(items: &[Value], depth: i64, budget: &mut Budget) -> Result<Vec<Value>, Failure> {
    budget.spend(items.len())?;
    let mut flat = Vec::new();
    for item in items {
        match item {
            Value::List(inner) if depth > 0 => flat.extend(flatten(&inner.items, depth - 1, budget)?),
            _ => flat.push(item.clone()),
        }
    }
    Ok(flat)
}

fn add_missing(mut items: Vec<Value>, added: &[Value], budget: &mut Budget) -> Result<Vec<Value>, Failure> {
    for item in added {
        if position(&items, item, budget)?.is_none() {
            items.push(item.clone());
        }
    }
    Ok(items)
}

/// A set takes only new items. In a list with keys, an item replaces the one that has the same keys.
pub(super) fn concatenate(left: &List, right: &List, budget: &mut Budget) -> Outcome {
    budget.spend(left.items.len() + right.items.len())?;
    let mut items = left.items.clone();
    match &left.kind {
        ListKind::Atomic => items.extend_from_slice(&right.items),
        ListKind::Set => items = add_missing(items, &right.items, budget)?,
        ListKind::Map(keys) => {
            let identities: Vec<_> = left.items.iter().map(|item| identity(item, keys)).collect();
            for item in &right.items {
                match position(&identities, &identity(item, keys), budget)? {
                    Some(index) => items[index] = item.clone(),
                    None => items.push(item.clone()),
                }
            }
        }
    }
    let kind = left.kind.clone();
    Ok(Value::List(Arc::new(List { items, kind, ..*left })))
}

/// The values that `item` has for `keys`.
fn identity(item: &Value, keys: &[String]) -> Value {
    let field = |key: &String| operators::index(item, &Value::string(key)).unwrap_or(Value::Null);
    Value::list(keys.iter().map(field))
}
