//! Arithmetic, comparison, membership and indexing.

use std::cmp::Ordering;

use super::comparison::{equal, order};
use super::{Invocation, Outcome, conversions, lists, time};
use crate::Value::{self, Bool, Bytes, Double, Duration, Int, List, Map, Optional, String, Timestamp, Uint};
use crate::error::Failure;
use crate::value::Key;

pub(super) fn call(invocation: &mut Invocation) -> Option<Outcome> {
    let budget = &mut *invocation.budget;
    let compare = |left, right, holds: fn(Ordering) -> bool| order(left, right).map(|order| Ok(Bool(holds(order))));
    Some(match (invocation.function, invocation.arguments) {
        ("==", [Value::Quantity(_), Value::Quantity(right)]) if right.is_computed => Err(Failure::no_overload("==")),
        ("==", [left, right]) => equal(left, right, budget).map(Bool),
        ("!=", [left, right]) => equal(left, right, budget).map(|is_equal| Bool(!is_equal)),
        ("<", [left, right]) => compare(left, right, Ordering::is_lt)?,
        ("<=", [left, right]) => compare(left, right, Ordering::is_le)?,
        (">", [left, right]) => compare(left, right, Ordering::is_gt)?,
        (">=", [left, right]) => compare(left, right, Ordering::is_ge)?,
        ("!", [Bool(holds)]) => Ok(Bool(!holds)),
        ("-", [Int(number)]) => number.checked_neg().map(Int).ok_or(Failure::Overflow),
        ("-", [Double(number)]) => Ok(Double(-number)),
        ("in", [item, List(list)]) => lists::contains(&list.items, item, budget).map(Bool),
        ("in", [key, map @ Map(_)]) => find(map, key).map(|found| Bool(found.is_some())),
        ("[]", [collection, key]) => index(collection, key),
        ("[?]", [collection, key]) => find(collection, key).map(Value::optional),
        ("+", [String(left), String(right)]) => Ok(String([&**left, &**right].concat().into())),
        ("+", [Bytes(left), Bytes(right)]) => Ok(Bytes([&**left, &**right].concat().into())),
        ("+", [List(left), List(right)]) => lists::concatenate(left, right, budget),
        ("/" | "%", [Int(_), Int(0)] | [Uint(_), Uint(0)]) => Err(Failure::DivisionByZero),
        (operator @ ("+" | "-" | "*" | "/" | "%"), [left, right]) => {
            arithmetic(operator, left, right)?.ok_or(Failure::Overflow)
        }
        _ => return None,
    })
}

/// `None` if the operator does not take such values, and `Some(None)` if the result does not fit its type.
pub(super) fn arithmetic(operator: &str, left: &Value, right: &Value) -> Option<Option<Value>> {
    let exactly = |a: i128, b: i128| match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        _ => a.checked_rem(b),
    };
    let signed = |a: i64, b: i64| i64::try_from(exactly(a.into(), b.into())?).ok();
    let unsigned = |a: u64, b: u64| u64::try_from(exactly(a.into(), b.into())?).ok();
    Some(match (operator, left, right) {
        ("%", Int(i64::MIN), Int(-1)) => None,
        (_, &Int(a), &Int(b)) => signed(a, b).map(Int),
        (_, &Uint(a), &Uint(b)) => unsigned(a, b).map(Uint),
        ("+", Double(a), Double(b)) => Some(Double(a + b)),
        ("-", Double(a), Double(b)) => Some(Double(a - b)),
        ("*", Double(a), Double(b)) => Some(Double(a * b)),
        ("/", Double(a), Double(b)) => Some(Double(a / b)),
        ("+" | "-", &Duration(a), &Duration(b)) => signed(a, b).map(Duration),
        ("+", &Timestamp(at), &Duration(by)) | ("+", &Duration(by), &Timestamp(at)) => time::shifted(at, by),
        ("-", &Timestamp(at), &Duration(by)) => by.checked_neg().and_then(|by| time::shifted(at, by)),
        ("-", &Timestamp(a), &Timestamp(b)) => (a - b).num_nanoseconds().map(Duration),
        _ => return None,
    })
}

/// `collection[key]`, or `collection.key`. What is read from an optional is optional too.
pub(crate) fn index(collection: &Value, key: &Value) -> Outcome {
    match (find(collection, key)?, collection) {
        (found, Optional(_)) => Ok(Value::optional(found)),
        (Some(found), _) => Ok(found),
        (None, List(_)) => Err(Failure::IndexOutOfBounds),
        (None, _) => Err(Failure::MissingKey(conversions::to_text(key).unwrap_or_default())),
    }
}

/// What `collection` has under `key`, if anything.
pub(crate) fn find(collection: &Value, key: &Value) -> Result<Option<Value>, Failure> {
    match (collection, Key::of(key)) {
        (Optional(Some(content)), _) => find(content, key),
        (Map(map), key) => Ok(key.and_then(|key| map.get(&key).cloned())),
        (List(list), Some(Key::Number(index))) => {
            let item = usize::try_from(index).ok().and_then(|index| list.items.get(index));
            Ok(item.cloned())
        }
        (List(_), _) => Err(Failure::no_overload("[]")),
        // To the server, a value without fields merely lacks this one.
        _ => Ok(None),
    }
}
