//! The functions that rules may call, and the fuel that bounds their work.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use kube_cel::KubeCelExt;
use kube_cel::cel::common::ast::Expr;
use kube_cel::cel::extractors::This;
use kube_cel::cel::{Context, ExecutionError, FunctionContext, ResolveResult, Value, functions};
use regex::{Regex, RegexBuilder};

use crate::pattern;

/// How many values the rules of one object may loop over or build.
const FUEL: usize = 5_000_000;
/// The longest text that `replace` or `join` may put in many times over.
const LONGEST_FILLER: usize = 64;
/// In a precision such as `%.2f`. One of five digits makes the formatter panic.
const MAX_PRECISION_DIGITS: usize = 3;
const MAX_CACHED_PATTERNS: usize = 256;

/// No rule can name these three; [`super::Program`] puts in the calls.
pub(super) const SPEND: &str = "@spend";
pub(super) const FILLER: &str = "@filler";
pub(super) const TEMPLATE: &str = "@template";

const TYPE_NAMES: [&str; 9] = [
    "bool",
    "bytes",
    "double",
    "int",
    "list",
    "map",
    "null_type",
    "string",
    "uint",
];

thread_local! {
    static LIBRARY: Context<'static> = library();
    static FUEL_LEFT: Cell<usize> = const { Cell::new(FUEL) };
    static PATTERNS: RefCell<HashMap<Arc<String>, Option<Regex>>> = RefCell::default();
}

pub(super) fn with_scope<T>(run: impl FnOnce(Context) -> T) -> T {
    LIBRARY.with(|library| run(library.new_inner_scope()))
}

pub(super) fn refuel() {
    FUEL_LEFT.set(FUEL);
}

pub(super) fn is_out_of_fuel() -> bool {
    FUEL_LEFT.get() == 0
}

fn library() -> Context<'static> {
    let mut library = Context::default().with_all();
    library.add_function(SPEND, |value: Value| spend(weight(&value)).map(|()| value));
    library.add_function(FILLER, |value: Value| {
        spend(if weight(&value) * 8 > LONGEST_FILLER + 8 {
            FUEL
        } else {
            0
        })
        .map(|()| value)
    });
    library.add_function(TEMPLATE, |template: Arc<String>| {
        let digits = |rest: &str| rest.bytes().take_while(u8::is_ascii_digit).count();
        let is_too_precise = template
            .split("%.")
            .skip(1)
            .any(|rest| digits(rest) > MAX_PRECISION_DIGITS);
        spend(if is_too_precise { FUEL } else { 0 }).map(|()| template)
    });
    library.add_function("lists.range", |count: i64| -> ResolveResult {
        spend(usize::try_from(count).unwrap_or(FUEL))?;
        Ok((0..count).collect::<Vec<_>>().into())
    });
    library.add_function("all", |call: &FunctionContext| quantify(call, false));
    library.add_function("exists", |call: &FunctionContext| quantify(call, true));
    library.add_function("matches", matches);
    library.add_function("size", |call: &FunctionContext, This(value): This<Value>| match value {
        // The interpreter's own counts bytes.
        Value::String(text) => Ok(text.chars().count() as i64),
        other => functions::size(call, This(other)),
    });
    library.add_function("dyn", |value: Value| -> ResolveResult { Ok(value) });
    // The interpreter has no values that are types, so a type's name stands in for it.
    library.add_function("type", type_name);
    TYPE_NAMES
        .into_iter()
        .for_each(|name| library.add_variable_from_value(name, name));
    library
}

fn spend(amount: usize) -> Result<(), ExecutionError> {
    FUEL_LEFT.set(FUEL_LEFT.get().saturating_sub(amount));
    if is_out_of_fuel() {
        Err(ExecutionError::function_error(SPEND, "out of fuel"))
    } else {
        Ok(())
    }
}

fn weight(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / 8,
        Value::Bytes(bytes) => bytes.len() / 8,
        Value::List(items) => items.iter().map(weight).sum(),
        Value::Map(entries) => entries.map.values().map(weight).sum(),
        _ => 0,
    }
}

/// `all` and `exists`, with one variable or two. One `decisive` answer outweighs errors, on whichever side of it.
fn quantify(call: &FunctionContext, decisive: bool) -> ResolveResult {
    let (predicate, variables) = call.args.split_last().ok_or(ExecutionError::NoSuchOverload)?;
    let range = call.this.as_ref().ok_or(ExecutionError::NoSuchOverload)?;
    spend(weight(range))?;
    let bindings: Vec<[Value; 2]> = match range {
        Value::List(items) if variables.len() == 1 => items.iter().map(|item| [item.clone(), Value::Null]).collect(),
        Value::List(items) => (0_i64..)
            .zip(items.iter())
            .map(|(index, item)| [index.into(), item.clone()])
            .collect(),
        Value::Map(entries) => entries
            .map
            .iter()
            .map(|(key, value)| [key.into(), value.clone()])
            .collect(),
        _ => return Err(ExecutionError::NoSuchOverload),
    };
    let mut outcome = Ok(Value::Bool(!decisive));
    let mut scope = call.ptx.new_inner_scope();
    for values in bindings.into_iter().take_while(|_| !is_out_of_fuel()) {
        for (variable, value) in variables.iter().zip(values) {
            let Expr::Ident(name) = &variable.expr else {
                return Err(ExecutionError::NoSuchOverload);
            };
            scope.add_variable_from_value(name, value);
        }
        match scope.resolve(predicate) {
            Ok(Value::Bool(answer)) if answer == decisive => return Ok(Value::Bool(decisive)),
            Ok(Value::Bool(_)) => {}
            Ok(_) => return Err(ExecutionError::NoSuchOverload),
            Err(error) => outcome = Err(error),
        }
    }
    outcome
}

/// The interpreter's own would read the pattern as Rust does, and compile it anew for every call.
fn matches(This(text): This<Arc<String>>, go: Arc<String>) -> Result<bool, ExecutionError> {
    PATTERNS.with_borrow_mut(|patterns| {
        if patterns.len() >= MAX_CACHED_PATTERNS {
            patterns.clear();
        }
        let regex = patterns.entry(go).or_insert_with_key(|go| {
            RegexBuilder::new(&pattern::translate(go).ok()?)
                .size_limit(pattern::SIZE_LIMIT)
                .build()
                .ok()
        });
        regex
            .as_ref()
            .map(|regex| regex.is_match(&text))
            .ok_or(ExecutionError::function_error("matches", "bad pattern"))
    })
}

fn type_name(value: Value) -> ResolveResult {
    let name = match value {
        Value::Bool(_) => "bool",
        Value::Bytes(_) => "bytes",
        Value::Float(_) => "double",
        Value::Int(_) => "int",
        Value::List(_) => "list",
        Value::Map(_) => "map",
        Value::Null => "null_type",
        Value::String(_) => "string",
        Value::UInt(_) => "uint",
        other => return Err(ExecutionError::unsupported_target_type(other)),
    };
    Ok(name.into())
}
