//! Functions on maps. `set`, `unset` and the merges change the map for all that hold it.

use manifix_template::Parameter::{self, Any, Str};
use manifix_template::{Call, Data, Entry, Function, Map, ReadKind, Result, Value, types};

use crate::convert::{string_list, string_of};

const MAP: Parameter = Parameter::Map;

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("dict", &[], dict).variadic(Any),
    Function::new("get", &[MAP, Str], get),
    Function::new("set", &[MAP, Str, Any], set),
    Function::new("unset", &[MAP, Str], unset),
    Function::new("hasKey", &[MAP, Str], |call| {
        Ok(call.look_up(call.map(0), call.bytes(1)).is_ok().into())
    }),
    Function::new("pluck", &[Str], pluck).variadic(MAP),
    Function::new("keys", &[], keys).variadic(MAP),
    Function::new("values", &[MAP], values),
    Function::new("pick", &[MAP], pick).variadic(Str),
    Function::new("omit", &[MAP], omit).variadic(Str),
    Function::new("dig", &[Any, Any, Any], dig).variadic(Any),
    Function::new("merge", &[MAP], |call| merge(call, Winner::Target)).variadic(MAP),
    Function::new("mustMerge", &[MAP], |call| merge(call, Winner::Target)).variadic(MAP),
    Function::new("mergeOverwrite", &[MAP], |call| merge(call, Winner::Source)).variadic(MAP),
    Function::new("mustMergeOverwrite", &[MAP], |call| merge(call, Winner::Source)).variadic(MAP),
];

fn dict(call: &mut Call) -> Result<Value> {
    let mut entries = Vec::with_capacity(call.arguments.len().div_ceil(2));
    for pair in call.arguments.chunks(2) {
        let value = pair.get(1).cloned().unwrap_or_else(|| "".into());
        entries.push(Entry::new(string_of(call, &pair[0])?, value));
    }
    Ok(Map::new(&types::MAP, entries).into())
}

fn get(call: &mut Call) -> Result<Value> {
    let found = call.look_up(call.map(0), call.bytes(1));
    Ok(found.unwrap_or_else(|absent| Value::new(Data::Str("".into()), absent.origin)))
}

fn set(call: &mut Call) -> Result<Value> {
    call.insert(call.map(0), Entry::new(call.text(1).clone(), call.value(2).clone()))?;
    Ok(call.value(0).clone())
}

fn unset(call: &mut Call) -> Result<Value> {
    call.remove(call.map(0), call.bytes(1))?;
    Ok(call.value(0).clone())
}

fn pluck(call: &mut Call) -> Result<Value> {
    let found = (1..call.arguments.len()).filter_map(|index| call.look_up(call.map(index), call.bytes(0)).ok());
    Ok(Vec::from_iter(found).into())
}

/// Go gives them in a random order, and this in the order of the keys.
fn keys(call: &mut Call) -> Result<Value> {
    let mut keys = Vec::new();
    for map in call.arguments.iter().filter_map(Value::as_map) {
        call.record_read(map, ReadKind::Keys);
        call.budget().spend(map.len() / 2)?;
        keys.extend(map.entries().iter().map(|entry| entry.key.clone()));
    }
    Ok(string_list(keys))
}

fn values(call: &mut Call) -> Result<Value> {
    call.record_read(call.map(0), ReadKind::Keys);
    Ok(Vec::from_iter(call.map(0).entries().iter().map(|entry| entry.value.clone())).into())
}

fn pick(call: &mut Call) -> Result<Value> {
    let map = call.map(0);
    call.depend_on_entries(map);
    let mut entries = Vec::new();
    for index in 1..call.arguments.len() {
        if call.look_up(map, call.bytes(index)).is_ok() {
            entries.extend(map.entry(call.bytes(index)));
        }
    }
    Ok(Map::new(&types::MAP, entries).into())
}

/// The result is still the same part of the values, so what reads it is recorded as reading that.
fn omit(call: &mut Call) -> Result<Value> {
    let original = call.map(0);
    let copy = if original.is_nil() {
        Map::default()
    } else {
        original.shallow_copy()
    };
    for index in 1..call.arguments.len() {
        call.remove(&copy, call.bytes(index))?;
    }
    Ok(Value::new(Data::Map(copy), call.value(0).origin))
}

fn dig(call: &mut Call) -> Result<Value> {
    let (keys, last_two) = call.arguments.split_at(call.arguments.len() - 2);
    let mut value = last_two[1].clone();
    for key in keys {
        let key = key.as_text().ok_or_else(|| call.unsupported("strings as keys", key))?;
        let map = value.as_map().filter(|map| map.go_type().name == types::MAP.name);
        let map = map.ok_or_else(|| call.unsupported("a plain map at each step, as `.Values.AsMap` is", &value))?;
        match call.look_up(map, key.bytes()) {
            Ok(inner) => value = inner,
            Err(_) => return Ok(last_two[0].clone()),
        }
    }
    Ok(value)
}

/// Whose value stays where both maps have a key. An empty value in the target always gives way.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Winner {
    Target,
    Source,
}

fn merge(call: &mut Call, winner: Winner) -> Result<Value> {
    let mut target = call.map(0).clone();
    for source in call.arguments[1..].iter().filter_map(Value::as_map) {
        if target.is_nil() && !source.is_nil() {
            target = Map::default();
        }
        call.record_read(source, ReadKind::Whole);
        merge_into(call, &target, source, winner, 0)?;
    }
    Ok(Value::new(Data::Map(target), call.value(0).origin))
}

/// What is taken from `source` is not copied, so later changes to it show in both maps.
fn merge_into(call: &mut Call, target: &Map, source: &Map, winner: Winner, depth: usize) -> Result<()> {
    if target.is_same(source) {
        return Ok(());
    }
    call.depend_on_entries(target);
    call.depend_on_entries(source);
    for entry in source.entries().iter() {
        call.budget().visit(depth)?;
        let existing = target.get(entry.key.bytes()).unwrap_or(Value::NIL);
        let is_taken = match (&existing.data, &entry.value.data) {
            (_, Data::Nil) => winner == Winner::Source,
            (Data::Map(inner_target), Data::Map(inner_source))
                if !inner_target.is_nil() && !inner_target.is_struct() =>
            {
                merge_into(call, inner_target, inner_source, winner, depth + 1)?;
                inner_target.is_empty()
            }
            _ => winner == Winner::Source || !existing.is_true(),
        };
        if is_taken {
            call.insert(target, entry.clone())?;
        }
    }
    Ok(())
}
