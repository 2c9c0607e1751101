//! The functions that Go gives every template.

mod compare;
mod escape;

pub use escape::query_escape;

use crate::Parameter::{Any, Str};
use crate::function::Body;
use crate::{Call, Data, Failure, Function, IntType, List, Result, Value, format};

pub(crate) static FUNCTIONS: &[Function] = &[
    short_circuit("and", false),
    short_circuit("or", true),
    Function::new("not", &[Any], |call| Ok((!call.value(0).is_true()).into())),
    Function::new(
        "call",
        &[Any],
        |call| Err(call.unsupported("a function", call.value(0))),
    )
    .variadic(Any),
    Function::new("index", &[Any], index).variadic(Any),
    Function::new("slice", &[Any], slice).variadic(Any),
    Function::new("len", &[Any], len),
    Function::new("print", &[], |call| Ok(format::print(consumed(call)?).into())).variadic(Any),
    Function::new("println", &[], |call| Ok(format::println(consumed(call)?).into())).variadic(Any),
    Function::new("printf", &[Str], printf).variadic(Any),
    Function::new("html", &[], escape::html).variadic(Any),
    Function::new("js", &[], escape::js).variadic(Any),
    Function::new("urlquery", &[], escape::urlquery).variadic(Any),
    Function::new("eq", &[Any, Any], compare::eq).variadic(Any),
    Function::new("ne", &[Any, Any], compare::ne),
    Function::new("lt", &[Any, Any], compare::lt),
    Function::new("le", &[Any, Any], compare::le),
    Function::new("gt", &[Any, Any], compare::gt),
    Function::new("ge", &[Any, Any], compare::ge),
];

const fn short_circuit(name: &'static str, stops_at: bool) -> Function {
    Function {
        name,
        parameters: &[Any],
        variadic: Some(Any),
        body: Body::StopsAt(stops_at),
    }
}

/// The arguments, once they are known to be safe to print.
fn consumed<'a>(call: &mut Call<'a>) -> Result<&'a [Value]> {
    for argument in call.arguments.iter().filter(|argument| argument.is_collection()) {
        call.consume(argument)?;
    }
    Ok(call.arguments)
}

fn printf(call: &mut Call) -> Result<Value> {
    let arguments = &consumed(call)?[1..];
    Ok(format::printf(call.text(0), arguments).into())
}

fn len(call: &mut Call) -> Result<Value> {
    let length = match &call.value(0).data {
        Data::Str(text) | Data::Bytes(text) => text.len(),
        Data::List(list) => list.items().len(),
        Data::Map(map) if !map.is_struct() => {
            call.depend_on_entries(map);
            map.len()
        }
        _ => return Err(call.unsupported("a list, a map or a string", call.value(0))),
    };
    Ok(Value::int(length as i64))
}

fn index(call: &mut Call) -> Result<Value> {
    let mut item = call.value(0).clone();
    if item.is_nil() {
        return Err(call.unsupported("a map or a list", &item));
    }
    for key in &call.arguments[1..] {
        item = match &item.data {
            Data::Map(map) if !map.is_struct() => {
                let key = key
                    .as_text()
                    .ok_or_else(|| call.unsupported("a string as a key", key))?;
                let (Ok(value) | Err(value)) = call.look_up(map, key.bytes());
                value
            }
            Data::List(list) => list.items()[position(call, key, list.items().len())?].clone(),
            Data::Str(text) | Data::Bytes(text) => {
                let byte = text.bytes()[position(call, key, text.len())?];
                call.computed(Data::Int(byte.into(), IntType::Uint8))?
            }
            _ => return Err(call.unsupported("a map or a list", &item)),
        };
    }
    Ok(item)
}

/// `index` as a position below `limit`.
fn position(call: &Call, index: &Value, limit: usize) -> Result<usize> {
    let number = index
        .as_int()
        .ok_or_else(|| call.unsupported("an integer as an index", index))?;
    let position = usize::try_from(number).ok().filter(|&position| position < limit);
    position.ok_or_else(|| call.failure(Failure::OutOfRange(number)))
}

fn slice(call: &mut Call) -> Result<Value> {
    let sliced = call.value(0);
    let (length, max_bounds) = match &sliced.data {
        Data::Str(text) => (text.len(), 2),
        Data::Bytes(text) => (text.len(), 3),
        Data::List(list) => (list.items().len(), 3),
        _ => return Err(call.unsupported("a list or a string", sliced)),
    };
    let mut bounds = [0, length, length];
    for (index, bound) in call.arguments[1..].iter().enumerate() {
        let bound = position(call, bound, length + 1)?;
        if index == max_bounds || (index > 0 && bound < bounds[index - 1]) {
            return Err(call.failure(Failure::OutOfRange(bound as i64)));
        }
        bounds[index] = bound;
    }
    let range = bounds[0]..bounds[1];
    let data = match &sliced.data {
        Data::List(list) => Data::List(List::new(list.go_type(), list.items()[range].to_vec())),
        Data::Bytes(text) => Data::Bytes(text.slice(range)),
        _ => Data::Str(call.text(0).slice(range)),
    };
    Ok(data.into())
}
