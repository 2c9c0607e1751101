//! Equality and order of values.

use std::cmp::Ordering;

use crate::error::Failure;
use crate::value::{List, ListKind, Map};
use crate::{Budget, Value};

/// `None` for values that have no order between them. Numbers of different types have one.
pub(super) fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Bool(a), Value::Bool(b)) => Some(a.cmp(b)),
        (Value::String(a), Value::String(b)) => Some(a.cmp(b)),
        (Value::Bytes(a), Value::Bytes(b)) => Some(a.cmp(b)),
        (Value::Duration(a), Value::Duration(b)) => Some(a.cmp(b)),
        (Value::Timestamp(a), Value::Timestamp(b)) => Some(a.cmp(b)),
        (Value::Double(a), Value::Double(b)) => a.partial_cmp(b),
        (Value::Double(a), b) => a.partial_cmp(&(as_integer(b)? as f64)),
        (a, Value::Double(b)) => (as_integer(a)? as f64).partial_cmp(b),
        (a, b) => Some(as_integer(a)?.cmp(&as_integer(b)?)),
    }
}

fn as_integer(value: &Value) -> Option<i128> {
    match *value {
        Value::Int(number) => Some(number.into()),
        Value::Uint(number) => Some(number.into()),
        _ => None,
    }
}

/// Values of different types are unequal, unless both are numbers.
pub(super) fn equal(left: &Value, right: &Value, budget: &mut Budget) -> Result<bool, Failure> {
    budget.spend_steps(1 + super::byte_length(left).min(super::byte_length(right)))?;
    Ok(match (left, right) {
        (Value::List(a), Value::List(b)) => equal_lists(a, b, budget)?,
        (Value::Map(a), Value::Map(b)) => equal_maps(a, b, budget)?,
        (Value::Optional(Some(a)), Value::Optional(Some(b))) => equal(a, b, budget)?,
        (Value::Null, Value::Null) | (Value::Optional(None), Value::Optional(None)) => true,
        (Value::Type(a), Value::Type(b)) => a == b,
        (Value::Quantity(a), Value::Quantity(b)) => a.nanos == b.nanos,
        (Value::Url(a), Value::Url(b)) => a == b,
        (Value::Ip(a), Value::Ip(b)) => a == b,
        (Value::Cidr(a), Value::Cidr(b)) => a == b,
        (Value::Semver(a), Value::Semver(b)) => a.cmp_precedence(b).is_eq(),
        (Value::Format(a), Value::Format(b)) => a == b,
        _ => order(left, right) == Some(Ordering::Equal),
    })
}

/// The index of the first of `items` that equals `wanted`.
pub(super) fn position<'a>(
    items: impl IntoIterator<Item = &'a Value>,
    wanted: &Value,
    budget: &mut Budget,
) -> Result<Option<usize>, Failure> {
    for (index, item) in items.into_iter().enumerate() {
        if equal(item, wanted, budget)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn equal_lists(left: &List, right: &List, budget: &mut Budget) -> Result<bool, Failure> {
    if left.items.len() != right.items.len() {
        return Ok(false);
    }
    for (own, other) in left.items.iter().zip(&right.items) {
        if equal(own, other, budget)? {
            continue;
        }
        if left.kind == ListKind::Atomic || position(&left.items, other, budget)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn equal_maps(left: &Map, right: &Map, budget: &mut Budget) -> Result<bool, Failure> {
    budget.spend_steps(left.null_fields.len())?;
    if left.entries.len() != right.entries.len() || left.null_fields != right.null_fields {
        return Ok(false);
    }
    for ((own_key, own), (other_key, other)) in left.entries.iter().zip(&right.entries) {
        if own_key != other_key || !equal(own, other, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}
