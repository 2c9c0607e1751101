//! The functions that take a pattern.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use regex::{Regex, RegexBuilder};

use super::strings::limit;
use super::{Invocation, Outcome};
use crate::error::Failure;
use crate::{Budget, Value};

/// Bounds the memory of the compiled patterns. A full cache is emptied.
const MAX_CACHED_PATTERNS: usize = 256;

/// What it costs to compile a pattern. A rule may build a new one for each value.
const COST_OF_COMPILING: usize = 200;

/// The server charges for each byte of the text once for this many bytes of the pattern.
const PATTERN_BYTES_PER_PASS: usize = 4;

thread_local! {
    static CACHE: RefCell<HashMap<Arc<str>, Rc<Regex>>> = RefCell::default();
}

pub(super) fn call(invocation: &mut Invocation) -> Option<Outcome> {
    let [Value::String(text), Value::String(go_pattern), rest @ ..] = invocation.arguments else {
        return None;
    };
    let most = match (invocation.function, rest) {
        ("matches" | "find" | "findAll", []) => usize::MAX,
        ("findAll", &[Value::Int(most)]) => limit(most),
        _ => return None,
    };
    Some(search(invocation, text, go_pattern, most))
}

fn search(invocation: &mut Invocation, text: &str, go_pattern: &Arc<str>, most: usize) -> Outcome {
    let passes = go_pattern.len() / PATTERN_BYTES_PER_PASS;
    invocation.budget.spend_steps(text.len().saturating_mul(passes))?;
    let regex = compile(invocation.function, go_pattern, invocation.budget)?;
    match invocation.function {
        "matches" => Ok(Value::Bool(regex.is_match(text))),
        "find" => Ok(Value::string(regex.find(text).map_or("", |found| found.as_str()))),
        _ => {
            let mut matches = Vec::new();
            for found in regex.find_iter(text).take(most) {
                invocation.budget.spend(1)?;
                matches.push(Value::string(found.as_str()));
            }
            Ok(Value::list(matches))
        }
    }
}

fn compile(function: &str, go_pattern: &Arc<str>, budget: &mut Budget) -> Result<Rc<Regex>, Failure> {
    if let Some(regex) = CACHE.with_borrow(|cache| cache.get(go_pattern).cloned()) {
        return Ok(regex);
    }
    budget.spend(COST_OF_COMPILING)?;
    let translated = manifix_goregex::translate(go_pattern).map_err(|_| Failure::bad_argument(function))?;
    let built = RegexBuilder::new(&translated)
        .size_limit(manifix_goregex::MAX_COMPILED_BYTES)
        .build();
    let Ok(regex) = built.map(Rc::new) else {
        // Finding out that a pattern is too large is slow, so the program may not go on to another.
        return budget.spend(usize::MAX).and(Err(Failure::Unsupported));
    };
    CACHE.with_borrow_mut(|cache| {
        if cache.len() >= MAX_CACHED_PATTERNS {
            cache.clear();
        }
        cache.insert(go_pattern.clone(), regex.clone());
    });
    Ok(regex)
}
