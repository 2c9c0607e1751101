//! Chooses between values, and tells their types.

use manifix_template::Parameter::{Any, Bool, Str};
use manifix_template::{Call, Data, Function, Problem, Result, Value};

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("default", &[Any], default).variadic(Any),
    Function::new("empty", &[Any], |call| Ok((!call.value(0).is_true()).into())),
    Function::new("coalesce", &[], coalesce).variadic(Any),
    Function::new("all", &[], |call| Ok(call.arguments.iter().all(Value::is_true).into())).variadic(Any),
    Function::new("any", &[], |call| Ok(call.arguments.iter().any(Value::is_true).into())).variadic(Any),
    Function::new("ternary", &[Any, Any, Bool], |call| {
        Ok(call.value(usize::from(!call.value(2).is_true())).clone())
    }),
    Function::new("fail", &[Str], |call| Err(Problem::Failed(call.str(0).into()).into())),
    Function::new("typeOf", &[Any], |call| Ok(call.value(0).type_name().into())),
    Function::new("typeIs", &[Str, Any], |call| {
        Ok((call.str(0) == call.value(1).type_name()).into())
    }),
    Function::new("typeIsLike", &[Str, Any], type_is_like),
    Function::new("kindOf", &[Any], |call| Ok(kind_of(call.value(0)).into())),
    Function::new("kindIs", &[Str, Any], |call| {
        Ok((call.bytes(0) == kind_of(call.value(1)).as_bytes()).into())
    }),
    Function::new("deepEqual", &[Any, Any], |call| {
        Ok(call.are_equal(call.value(0), call.value(1))?.into())
    }),
    Function::new("deepCopy", &[Any], deep_copy),
    Function::new("mustDeepCopy", &[Any], deep_copy),
];

fn default(call: &mut Call) -> Result<Value> {
    let given = call.arguments.get(1).filter(|given| given.is_true());
    Ok(given.unwrap_or(call.value(0)).clone())
}

fn coalesce(call: &mut Call) -> Result<Value> {
    Ok(call
        .arguments
        .iter()
        .find(|value| value.is_true())
        .cloned()
        .unwrap_or(Value::NIL))
}

fn type_is_like(call: &mut Call) -> Result<Value> {
    let (wanted, name) = (call.str(0), call.value(1).type_name());
    Ok((name == wanted || name.strip_prefix('*') == Some(&wanted)).into())
}

/// The name of its `reflect.Kind`.
fn kind_of(value: &Value) -> &'static str {
    match &value.data {
        Data::Nil => "invalid",
        Data::List(_) | Data::Bytes(_) => "slice",
        Data::Map(map) if map.go_type().is_pointer() => "ptr",
        Data::Map(map) if map.is_struct() => "struct",
        Data::Map(_) => "map",
        _ => value.type_name(),
    }
}

fn deep_copy(call: &mut Call) -> Result<Value> {
    let value = call.value(0);
    if value.is_nil() {
        return Err(call.unsupported("a value that is set", value));
    }
    Ok(value.deep_copy(call.budget())?)
}
