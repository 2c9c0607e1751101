//! `eq`, `lt` and their kin, which compare only values of the same sort.

use crate::{Call, Data, Error, Origin, Problem, Result, Value};

pub(super) fn eq(call: &mut Call) -> Result<Value> {
    for index in 1..call.arguments.len() {
        if is_equal(call, index)? {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}

pub(super) fn ne(call: &mut Call) -> Result<Value> {
    Ok((!is_equal(call, 1)?).into())
}

pub(super) fn lt(call: &mut Call) -> Result<Value> {
    Ok(is_less(call)?.into())
}

pub(super) fn le(call: &mut Call) -> Result<Value> {
    Ok((is_less(call)? || is_equal(call, 1)?).into())
}

pub(super) fn gt(call: &mut Call) -> Result<Value> {
    Ok((!is_less(call)? && !is_equal(call, 1)?).into())
}

pub(super) fn ge(call: &mut Call) -> Result<Value> {
    Ok((!is_less(call)?).into())
}

/// Compares the first argument with the one at `index`.
fn is_equal(call: &mut Call, index: usize) -> Result<bool> {
    let (left, right) = (call.value(0), call.value(index));
    let is_same_sort = left.kind() == right.kind();
    Ok(match (&left.data, &right.data) {
        (Data::Str(a), Data::Str(b)) => a == b,
        (Data::Int(a, _), Data::Int(b, _)) => a == b,
        (Data::Nil, _) | (_, Data::Nil) => is_nil(left) == is_nil(right),
        (Data::List(_) | Data::Map(_), _) if is_same_sort && (is_nil(left) || is_nil(right)) => {
            is_nil(left) == is_nil(right)
        }
        (Data::Map(a), Data::Map(b)) if a.go_type().is_pointer() && is_same_sort => a.is_same(b),
        (Data::Map(map), _) if map.is_struct() && is_same_sort => call.are_equal(left, right)?,
        (Data::Bool(_) | Data::Float(_) | Data::Complex(..), _) if is_same_sort => call.are_equal(left, right)?,
        _ => return Err(incomparable(left, right)),
    })
}

fn is_nil(value: &Value) -> bool {
    match &value.data {
        Data::List(list) => list.is_nil(),
        Data::Map(map) => map.is_nil(),
        _ => value.is_nil(),
    }
}

fn is_less(call: &Call) -> Result<bool> {
    let (left, right) = (call.value(0), call.value(1));
    match (&left.data, &right.data) {
        (Data::Int(a, _), Data::Int(b, _)) => Ok(a < b),
        (Data::Float(a), Data::Float(b)) => Ok(a < b),
        (Data::Str(a), Data::Str(b)) => Ok(a.bytes() < b.bytes()),
        _ => Err(incomparable(left, right)),
    }
}

/// Blames the side that comes from the data, since the other is mostly a constant.
fn incomparable(left: &Value, right: &Value) -> Box<Error> {
    let is_from_data = |value: &Value| value.origin.data_site().is_some() || matches!(value.origin, Origin::Absent(_));
    let culprit = if is_from_data(right) && !is_from_data(left) {
        right
    } else {
        left
    };
    Problem::Incomparable(left.kind(), right.kind()).blaming(culprit)
}
