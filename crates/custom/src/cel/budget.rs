//! Bounds the work that CEL rules do. The interpreter has no such limit, so `rewrite` adds calls to the guards here.

use std::cell::Cell;
use std::sync::Arc;

use kube_cel::cel::{ExecutionError, Value};

/// How many values the rules of one resource may loop over or build, so that no rule can hang the checker. Past it,
/// that rule and the remaining ones are not checked.
const MAX_COST: usize = 5_000_000;

/// The text that `replace` or `join` puts in is repeated before the result can be charged for, so it may have only
/// about this many bytes. A longer one uses up the whole budget.
const MAX_INSERTED_BYTES: usize = 64;

/// The digits of a precision in `format`, such as `%.2f`. Five of them make the formatter panic. A precision with more
/// than this uses up the whole budget.
const MAX_PRECISION_DIGITS: usize = 3;

/// This many bytes of text cost as much as one value.
const BYTES_PER_UNIT: usize = 8;

// The names under which the guards are called. No rule can spell a name with `@`.
pub(super) const CHARGE: &str = "@charge";
pub(super) const GUARD_INSERTION: &str = "@guardInsertion";
pub(super) const GUARD_TEMPLATE: &str = "@guardTemplate";

thread_local! {
    static REMAINING: Cell<usize> = const { Cell::new(MAX_COST) };
}

pub(super) fn reset() {
    REMAINING.set(MAX_COST);
}

pub(super) fn is_exhausted() -> bool {
    REMAINING.get() == 0
}

/// Fails if nothing is left afterwards.
pub(super) fn spend(cost: usize) -> Result<(), ExecutionError> {
    REMAINING.set(REMAINING.get().saturating_sub(cost));
    if is_exhausted() {
        return Err(ExecutionError::function_error(CHARGE, "over budget"));
    }
    Ok(())
}

pub(super) fn cost_of(value: &Value) -> usize {
    let contents = match value {
        Value::String(text) => text.len() / BYTES_PER_UNIT,
        Value::Bytes(bytes) => bytes.len() / BYTES_PER_UNIT,
        Value::List(items) => items.iter().map(cost_of).sum(),
        Value::Map(entries) => entries.map.values().map(cost_of).sum(),
        _ => 0,
    };
    1 + contents
}

/// Pays for a value, and passes it on.
pub(super) fn charge(value: Value) -> Result<Value, ExecutionError> {
    spend(cost_of(&value))?;
    Ok(value)
}

/// Passes on the text that `replace` or `join` puts in, unless it is too long.
pub(super) fn guard_insertion(inserted: Value) -> Result<Value, ExecutionError> {
    let is_too_long = cost_of(&inserted) > 1 + MAX_INSERTED_BYTES / BYTES_PER_UNIT;
    spend(if is_too_long { MAX_COST } else { 0 })?;
    Ok(inserted)
}

/// Passes on the template of `format`, unless a precision in it is too large.
pub(super) fn guard_template(template: Arc<String>) -> Result<Arc<String>, ExecutionError> {
    let leading_digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut precisions = template.split("%.").skip(1);
    let is_too_precise = precisions.any(|precision| leading_digits(precision) > MAX_PRECISION_DIGITS);
    spend(if is_too_precise { MAX_COST } else { 0 })?;
    Ok(template)
}
