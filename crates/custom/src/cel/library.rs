//! The functions that rules may call, where the interpreter's own are missing or differ from the server's.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use kube_cel::KubeCelExt;
use kube_cel::cel::common::ast::Expr;
use kube_cel::cel::extractors::This;
use kube_cel::cel::{Context, ExecutionError, FunctionContext, ResolveResult, Value, functions};
use regex::{Regex, RegexBuilder};

use super::budget;
use crate::pattern;

/// Bounds the memory of the patterns that `matches` has compiled. A full cache is emptied.
const MAX_CACHED_PATTERNS: usize = 256;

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
    /// `None` for a pattern that does not compile.
    static PATTERNS: RefCell<HashMap<Arc<String>, Option<Regex>>> = RefCell::default();
}

/// Calls `run` with a new scope that has the library's functions.
pub(super) fn with_scope<T>(run: impl FnOnce(Context) -> T) -> T {
    LIBRARY.with(|library| run(library.new_inner_scope()))
}

fn library() -> Context<'static> {
    let mut library = Context::default().with_all();
    library.add_function(budget::CHARGE, budget::charge);
    library.add_function(budget::GUARD_INSERTION, budget::guard_insertion);
    library.add_function(budget::GUARD_TEMPLATE, budget::guard_template);
    library.add_function("lists.range", range);
    library.add_function("all", |call: &FunctionContext| quantify(call, Quantifier::All));
    library.add_function("exists", |call: &FunctionContext| quantify(call, Quantifier::Exists));
    library.add_function("matches", matches);
    library.add_function("size", size);
    library.add_function("dyn", |value: Value| -> ResolveResult { Ok(value) });
    // The interpreter has no values that are types, so a type's name stands in for it.
    library.add_function("type", type_name);
    for name in TYPE_NAMES {
        library.add_variable_from_value(name, name);
    }
    library
}

fn range(count: i64) -> ResolveResult {
    budget::spend(usize::try_from(count).unwrap_or(usize::MAX))?;
    Ok(Vec::from_iter(0..count).into())
}

/// The interpreter's own counts the bytes of a string, not its characters.
fn size(call: &FunctionContext, This(value): This<Value>) -> Result<i64, ExecutionError> {
    match value {
        Value::String(text) => Ok(text.chars().count() as i64),
        other => functions::size(call, This(other)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quantifier {
    All,
    Exists,
}

/// Evaluates `all` or `exists`, with one variable or two. An element that decides the answer outweighs errors in the
/// others, whether they come before or after it.
fn quantify(call: &FunctionContext, quantifier: Quantifier) -> ResolveResult {
    let (predicate, variables) = call.args.split_last().ok_or(ExecutionError::NoSuchOverload)?;
    let collection = call.this.as_ref().ok_or(ExecutionError::NoSuchOverload)?;
    budget::spend(budget::cost_of(collection))?;

    let deciding_answer = quantifier == Quantifier::Exists;
    let mut result = Ok(Value::Bool(!deciding_answer));
    let mut scope = call.ptx.new_inner_scope();
    for values in bindings(collection, variables.len())? {
        if budget::is_exhausted() {
            break;
        }
        for (variable, value) in variables.iter().zip(values) {
            let Expr::Ident(name) = &variable.expr else {
                return Err(ExecutionError::NoSuchOverload);
            };
            scope.add_variable_from_value(name, value);
        }
        match scope.resolve(predicate) {
            Ok(Value::Bool(answer)) if answer == deciding_answer => return Ok(Value::Bool(answer)),
            Ok(Value::Bool(_)) => {}
            Ok(_) => return Err(ExecutionError::NoSuchOverload),
            Err(error) => result = Err(error),
        }
    }
    result
}

/// The values of a quantifier's variables, for each element of `collection`. A lone variable takes the first value.
fn bindings(collection: &Value, variable_count: usize) -> Result<Vec<[Value; 2]>, ExecutionError> {
    match collection {
        Value::List(items) if variable_count == 1 => Ok(items.iter().map(|item| [item.clone(), Value::Null]).collect()),
        Value::List(items) => {
            let indexed = (0_i64..).zip(items.iter());
            Ok(indexed.map(|(index, item)| [index.into(), item.clone()]).collect())
        }
        Value::Map(entries) => Ok(entries
            .map
            .iter()
            .map(|(key, value)| [key.into(), value.clone()])
            .collect()),
        _ => Err(ExecutionError::NoSuchOverload),
    }
}

/// The interpreter's own would read the pattern as Rust does, and compile it anew for every call.
fn matches(This(text): This<Arc<String>>, go_pattern: Arc<String>) -> Result<bool, ExecutionError> {
    PATTERNS.with_borrow_mut(|patterns| {
        if patterns.len() >= MAX_CACHED_PATTERNS {
            patterns.clear();
        }
        match patterns
            .entry(go_pattern)
            .or_insert_with_key(|go_pattern| compile_pattern(go_pattern))
        {
            Some(regex) => Ok(regex.is_match(&text)),
            None => Err(ExecutionError::function_error("matches", "bad pattern")),
        }
    })
}

fn compile_pattern(go_pattern: &str) -> Option<Regex> {
    let translated = pattern::translate(go_pattern).ok()?;
    RegexBuilder::new(&translated)
        .size_limit(pattern::MAX_COMPILED_BYTES)
        .build()
        .ok()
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
