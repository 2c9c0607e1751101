//! The functions on optional values, but for `or` and `orValue`, which need not evaluate their argument.

use super::{Invocation, Outcome};
use crate::Value::{self, Optional};
use crate::error::Failure;

pub(super) fn call(invocation: &mut Invocation) -> Option<Outcome> {
    Some(match (invocation.function, invocation.arguments) {
        ("optional.none", []) => Ok(Optional(None)),
        ("optional.of", [value]) => Ok(Value::optional(Some(value.clone()))),
        ("optional.ofNonZeroValue", [value]) => Ok(Value::optional((!is_zero(value)).then(|| value.clone()))),
        ("hasValue", [Optional(content)]) => Ok(Value::Bool(content.is_some())),
        ("value", [Optional(content)]) => content.as_deref().cloned().ok_or(Failure::NoValue),
        ("optional.unwrap" | "unwrapOpt", [Value::List(list)]) => {
            let contents = list.items.iter().filter_map(|item| match item {
                Optional(content) => content.as_deref().cloned(),
                _ => None,
            });
            invocation
                .budget
                .spend(list.items.len())
                .map(|()| Value::list(contents))
        }
        _ => return None,
    })
}

fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) | Value::Int(0) | Value::Uint(0) | Value::Duration(0) => true,
        Value::Double(number) => *number == 0.0,
        Value::String(text) => text.is_empty(),
        Value::Bytes(bytes) => bytes.is_empty(),
        // The server does not know how to ask this of a resource's own lists and maps.
        Value::List(list) => list.items.is_empty() && !list.is_of_resource,
        Value::Map(map) => map.entries.is_empty() && !map.is_of_resource,
        _ => false,
    }
}
