//! Functions on lists. None changes the list that it is given.

use manifix_template::Parameter::{Any, Int};
use manifix_template::limits::MAX_ITEMS;
use manifix_template::{Call, Failure, Function, Limit, List, Result, Value, types};

use crate::convert::{int_of, string_list, string_of, strings_of};

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("list", &[], list).variadic(Any),
    Function::new("tuple", &[], list).variadic(Any),
    Function::new("append", &[Any, Any], append),
    Function::new("mustAppend", &[Any, Any], append),
    Function::new("push", &[Any, Any], append),
    Function::new("mustPush", &[Any, Any], append),
    Function::new("prepend", &[Any, Any], prepend),
    Function::new("mustPrepend", &[Any, Any], prepend),
    Function::new("first", &[Any], first),
    Function::new("mustFirst", &[Any], first),
    Function::new("last", &[Any], last),
    Function::new("mustLast", &[Any], last),
    Function::new("rest", &[Any], rest),
    Function::new("mustRest", &[Any], rest),
    Function::new("initial", &[Any], initial),
    Function::new("mustInitial", &[Any], initial),
    Function::new("reverse", &[Any], reverse),
    Function::new("mustReverse", &[Any], reverse),
    Function::new("compact", &[Any], compact),
    Function::new("mustCompact", &[Any], compact),
    Function::new("uniq", &[Any], uniq),
    Function::new("mustUniq", &[Any], uniq),
    Function::new("without", &[Any], without).variadic(Any),
    Function::new("mustWithout", &[Any], without).variadic(Any),
    Function::new("has", &[Any, Any], has),
    Function::new("mustHas", &[Any, Any], has),
    Function::new("slice", &[Any], slice).variadic(Any),
    Function::new("mustSlice", &[Any], slice).variadic(Any),
    Function::new("chunk", &[Int, Any], chunk),
    Function::new("mustChunk", &[Int, Any], chunk),
    Function::new("concat", &[], concat).variadic(Any),
    Function::new("sortAlpha", &[Any], sort_alpha),
];

fn list_at<'a>(call: &Call<'a>, index: usize) -> Result<&'a List> {
    let value = call.value(index);
    value.as_list().ok_or_else(|| call.unsupported("a list", value))
}

fn items<'a>(call: &Call<'a>) -> Result<&'a [Value]> {
    Ok(list_at(call, 0)?.items())
}

fn list(call: &mut Call) -> Result<Value> {
    Ok(call.arguments.to_vec().into())
}

fn append(call: &mut Call) -> Result<Value> {
    Ok([items(call)?, &call.arguments[1..]].concat().into())
}

fn prepend(call: &mut Call) -> Result<Value> {
    Ok([&call.arguments[1..], items(call)?].concat().into())
}

fn first(call: &mut Call) -> Result<Value> {
    Ok(items(call)?.first().cloned().unwrap_or(Value::NIL))
}

fn last(call: &mut Call) -> Result<Value> {
    Ok(items(call)?.last().cloned().unwrap_or(Value::NIL))
}

/// What is left of a list without one end. Of an empty list, that is a nil one.
fn remainder(split: Option<(&Value, &[Value])>) -> Value {
    match split {
        Some((_, others)) => others.to_vec().into(),
        None => List::nil_if_empty(&types::LIST, Vec::new()).into(),
    }
}

fn rest(call: &mut Call) -> Result<Value> {
    Ok(remainder(items(call)?.split_first()))
}

fn initial(call: &mut Call) -> Result<Value> {
    Ok(remainder(items(call)?.split_last()))
}

fn reverse(call: &mut Call) -> Result<Value> {
    Ok(Vec::from_iter(items(call)?.iter().rev().cloned()).into())
}

fn compact(call: &mut Call) -> Result<Value> {
    let items = items(call)?;
    call.budget().spend(items.len() / 4)?;
    Ok(Vec::from_iter(items.iter().filter(|item| item.is_true()).cloned()).into())
}

fn contains(call: &mut Call, items: &[Value], wanted: &Value) -> Result<bool> {
    call.budget().spend(1)?;
    for item in items {
        if call.are_equal(item, wanted)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn uniq(call: &mut Call) -> Result<Value> {
    let mut kept = Vec::new();
    for item in items(call)? {
        if !contains(call, &kept, item)? {
            kept.push(item.clone());
        }
    }
    Ok(kept.into())
}

fn without(call: &mut Call) -> Result<Value> {
    let mut kept = Vec::new();
    for item in items(call)? {
        if !contains(call, &call.arguments[1..], item)? {
            kept.push(item.clone());
        }
    }
    Ok(kept.into())
}

fn has(call: &mut Call) -> Result<Value> {
    if call.value(1).is_nil() {
        return Ok(false.into());
    }
    Ok(contains(call, list_at(call, 1)?.items(), call.value(0))?.into())
}

fn slice(call: &mut Call) -> Result<Value> {
    let list = list_at(call, 0)?;
    let length = list.items().len() as i64;
    if length == 0 {
        return Ok(Value::NIL);
    }
    let start = call.arguments.get(1).map_or(0, int_of);
    let end = call.arguments.get(2).map_or(length, int_of);
    if !(0..=length).contains(&end) {
        return Err(call.failure(Failure::OutOfRange(end)));
    }
    if !(0..=end).contains(&start) {
        return Err(call.failure(Failure::OutOfRange(start)));
    }
    Ok(List::new(list.go_type(), list.items()[start as usize..end as usize].to_vec()).into())
}

fn chunk(call: &mut Call) -> Result<Value> {
    let items = list_at(call, 1)?.items();
    let size = usize::try_from(call.int(0)).ok().filter(|&size| size > 0);
    let size = size.ok_or_else(|| call.failure(Failure::OutOfRange(call.int(0))))?;
    call.budget().spend(items.len())?;
    let chunks = items.chunks(size).map(|chunk| Value::from(chunk.to_vec()));
    Ok(List::new(&types::LIST_OF_LISTS, chunks.collect()).into())
}

fn concat(call: &mut Call) -> Result<Value> {
    let mut all = Vec::new();
    for index in 0..call.arguments.len() {
        all.extend_from_slice(list_at(call, index)?.items());
        if all.len() > MAX_ITEMS {
            return Err(Limit::Items.into());
        }
    }
    Ok(List::nil_if_empty(&types::LIST, all).into())
}

fn sort_alpha(call: &mut Call) -> Result<Value> {
    let value = call.value(0);
    let mut strings = match value.as_list() {
        Some(_) => strings_of(call, value)?,
        None => vec![string_of(call, value)?],
    };
    call.budget().spend(strings.iter().map(|string| string.steps()).sum())?;
    strings.sort_by(|a, b| a.bytes().cmp(b.bytes()));
    Ok(string_list(strings))
}
