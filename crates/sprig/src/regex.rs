//! Regular expressions in Go's syntax.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use manifix_template::Parameter::{Int, Str};
use manifix_template::{Call, Function, List, Result, Text, TextBuilder, Value, types};
use regex::bytes::{Captures, Regex, RegexBuilder};

use crate::strings::slices;

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("regexMatch", &[Str, Str], is_match_or_false),
    Function::new("mustRegexMatch", &[Str, Str], |call| {
        Ok(regex(call)?.is_match(call.bytes(1)).into())
    }),
    Function::new("regexFind", &[Str, Str], find),
    Function::new("mustRegexFind", &[Str, Str], find),
    Function::new("regexFindAll", &[Str, Str, Int], find_all),
    Function::new("mustRegexFindAll", &[Str, Str, Int], find_all),
    Function::new("regexReplaceAll", &[Str, Str, Str], |call| replace(call, expand)),
    Function::new("mustRegexReplaceAll", &[Str, Str, Str], |call| replace(call, expand)),
    Function::new("regexReplaceAllLiteral", &[Str, Str, Str], |call| replace(call, insert)),
    Function::new("mustRegexReplaceAllLiteral", &[Str, Str, Str], |call| {
        replace(call, insert)
    }),
    Function::new("regexSplit", &[Str, Str, Int], split),
    Function::new("mustRegexSplit", &[Str, Str, Int], split),
    Function::new("regexQuoteMeta", &[Str], quote_meta),
];

/// How many compiled patterns are kept. Past it, all are dropped.
const MAX_KEPT_PATTERNS: usize = 256;

/// The first argument, compiled. `None` if Go would refuse it.
fn compiled(call: &mut Call) -> Result<Option<Arc<Regex>>> {
    static KEPT: Mutex<BTreeMap<String, Option<Arc<Regex>>>> = Mutex::new(BTreeMap::new());
    // The price is the same for a pattern that is kept, so that a limit does not depend on what ran before.
    let steps = 100 + call.text(0).len() + call.text(1).len() / 8;
    call.budget().spend(steps)?;
    let pattern = call.str(0);
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(regex) = kept().get(&*pattern) {
        return Ok(regex.clone());
    }
    let translated = manifix_goregex::translate(&pattern).ok();
    let build = |translated: String| {
        RegexBuilder::new(&translated)
            .size_limit(manifix_goregex::MAX_COMPILED_BYTES)
            .build()
            .ok()
    };
    let regex = translated.and_then(build).map(Arc::new);
    let mut kept = kept();
    if kept.len() >= MAX_KEPT_PATTERNS {
        kept.clear();
    }
    kept.insert(pattern.into(), regex.clone());
    Ok(regex)
}

fn regex(call: &mut Call) -> Result<Arc<Regex>> {
    compiled(call)?.ok_or_else(|| call.malformed("a regular expression", 0))
}

fn is_match_or_false(call: &mut Call) -> Result<Value> {
    Ok(compiled(call)?
        .is_some_and(|regex| regex.is_match(call.bytes(1)))
        .into())
}

fn find(call: &mut Call) -> Result<Value> {
    let found = regex(call)?.find(call.bytes(1)).map_or(0..0, |found| found.range());
    Ok(call.text(1).slice(found).into())
}

/// A negative count means all.
fn max_count(call: &Call) -> usize {
    usize::try_from(call.int(2)).unwrap_or(usize::MAX)
}

/// An empty match may lie inside a character, where Go does not look.
fn is_between_characters(text: &Text, offset: usize) -> bool {
    !matches!(text.bytes().get(offset), Some(0x80..0xc0))
}

fn find_all(call: &mut Call) -> Result<Value> {
    let (regex, text) = (regex(call)?, call.text(1));
    let ranges = regex.find_iter(text.bytes()).map(|found| found.range());
    let ranges = ranges
        .filter(|range| is_between_characters(text, range.start))
        .take(max_count(call));
    Ok(List::nil_if_empty(&types::STRING_LIST, slices(call, text, ranges)?).into())
}

fn split(call: &mut Call) -> Result<Value> {
    let (regex, text) = (regex(call)?, call.text(1));
    let mut parts = Vec::new();
    let mut start = 0;
    let mut last_cut = 0;
    for cut in regex
        .find_iter(text.bytes())
        .filter(|cut| is_between_characters(text, cut.start()))
    {
        if parts.len() + 1 >= max_count(call) {
            break;
        }
        call.budget().spend(1)?;
        if cut.end() > 0 {
            parts.push(start..cut.start());
        }
        (last_cut, start) = (cut.start(), cut.end());
    }
    let has_last_part = last_cut < text.len() || (text.is_empty() && !call.text(0).is_empty());
    if has_last_part && max_count(call) > 0 {
        parts.push(start..text.len());
    }
    Ok(List::nil_if_empty(&types::STRING_LIST, slices(call, text, parts.into_iter())?).into())
}

fn replace(call: &mut Call, write: fn(&Call, &Captures, &mut TextBuilder)) -> Result<Value> {
    let (regex, text) = (regex(call)?, call.text(1));
    let mut output = TextBuilder::default();
    let mut copied = 0;
    for captures in regex.captures_iter(text.bytes()) {
        let found = captures.get_match();
        let steps = 2 + call.text(2).len() / 8;
        call.budget().spend(steps)?;
        if is_between_characters(text, found.start()) {
            output.push_slice(text, copied..found.start());
            write(call, &captures, &mut output);
            copied = found.end();
        }
    }
    output.push_slice(text, copied..text.len());
    Ok(output.finish().into())
}

fn insert(call: &Call, _: &Captures, output: &mut TextBuilder) {
    output.push_text(call.text(2));
}

/// Writes the replacement with each `$1` and `${name}` filled in.
fn expand(call: &Call, captures: &Captures, output: &mut TextBuilder) {
    let replacement = call.text(2);
    let bytes = replacement.bytes();
    let mut copied = 0;
    while let Some(distance) = memchr::memchr(b'$', &bytes[copied..]) {
        let dollar = copied + distance;
        let after = &bytes[dollar + 1..];
        let Some((name, length)) = reference(after) else {
            output.push_slice(replacement, copied..dollar + 1);
            copied = dollar + 1 + usize::from(after.starts_with(b"$"));
            continue;
        };
        output.push_slice(replacement, copied..dollar);
        let group = name
            .parse()
            .map_or_else(|_| captures.name(name), |index| captures.get(index));
        output.push_slice(call.text(1), group.map_or(0..0, |group| group.range()));
        copied = dollar + 1 + length;
    }
    output.push_slice(replacement, copied..bytes.len());
}

/// The name of a group that `after` starts with, and its length with any braces.
fn reference(after: &[u8]) -> Option<(&str, usize)> {
    let inner = after.strip_prefix(b"{").unwrap_or(after);
    let length = inner
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_')
        .count();
    let name = str::from_utf8(&inner[..length]).ok().filter(|name| !name.is_empty())?;
    if inner.len() == after.len() {
        return Some((name, length));
    }
    inner[length..].starts_with(b"}").then_some((name, length + "{}".len()))
}

fn quote_meta(call: &mut Call) -> Result<Value> {
    let mut quoted = Vec::new();
    for &byte in call.bytes(0) {
        if br"\.+*?()|[]{}^$".contains(&byte) {
            quoted.push(b'\\');
        }
        quoted.push(byte);
    }
    call.computed_text(quoted)
}
