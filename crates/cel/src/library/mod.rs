//! What the functions and operators do. Each module has a `call` that gives `None` for a call that is not its own.

mod comparison;
pub(crate) mod conversions;
mod formats;
pub(crate) mod lists;
pub(crate) mod network;
pub(crate) mod operators;
mod optionals;
pub(crate) mod quantity;
mod regexes;
mod strings;
pub(crate) mod template;
pub(crate) mod time;
pub(crate) mod url;
mod versions;

use crate::error::Failure;
use crate::{Budget, Type, Value};

pub(crate) type Outcome = Result<Value, Failure>;

pub(crate) struct Invocation<'a> {
    pub(crate) function: &'a str,
    /// A receiver is the first.
    pub(crate) arguments: &'a [Value],
    pub(crate) result_type: &'a Type,
    pub(crate) budget: &'a mut Budget,
}

impl Invocation<'_> {
    /// The outcome of a function that gives no `result` only if an argument is bad.
    fn or_bad_argument(&self, result: Option<Value>) -> Outcome {
        result.ok_or_else(|| Failure::bad_argument(self.function))
    }
}

type Library = fn(&mut Invocation) -> Option<Outcome>;

const LIBRARIES: [Library; 12] = [
    operators::call,
    strings::call,
    lists::call,
    regexes::call,
    optionals::call,
    time::call,
    quantity::call,
    network::call,
    url::call,
    versions::call,
    formats::call,
    template::call,
];

pub(crate) fn call(invocation: &mut Invocation) -> Outcome {
    // These take no longer for a long string. Any other function may read its strings to the end.
    let skipped = match invocation.function {
        "==" | "!=" | "type" | "dyn" | "optional.of" | "optional.ofNonZeroValue" => invocation.arguments.len(),
        "startsWith" | "endsWith" => 1,
        _ => 0,
    };
    for argument in &invocation.arguments[skipped..] {
        invocation.budget.spend_steps(byte_length(argument))?;
    }
    if let [argument] = invocation.arguments
        && let Some(converted) = conversions::call(invocation.function, argument)
    {
        return converted;
    }
    let outcome = LIBRARIES.iter().find_map(|library| library(invocation));
    outcome.unwrap_or_else(|| Err(Failure::no_overload(invocation.function)))
}

fn byte_length(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Bytes(bytes) => bytes.len(),
        Value::Url(url) => url.length,
        Value::Semver(version) => version.pre.len(),
        _ => 0,
    }
}
