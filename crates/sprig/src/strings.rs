//! Cuts, joins, quotes and indents strings.

use std::ops::Range;

use manifix_template::Parameter::{Any, Int, Str};
use manifix_template::limits::{MAX_ITEMS, MAX_TEXT_BYTES};
use manifix_template::{
    Call, Entry, Failure, Function, Limit, List, Map, Result, Text, TextBuilder, Value, format, types, utf8,
};
use memchr::memmem;

use crate::convert::{string_of, strings_of};

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("hello", &[], |_| Ok("Hello!".into())),
    Function::new("indent", &[Int, Str], |call| indent(call, "")),
    Function::new("nindent", &[Int, Str], |call| indent(call, "\n")),
    Function::new("quote", &[], quote).variadic(Any),
    Function::new("squote", &[], squote).variadic(Any),
    Function::new("cat", &[], cat).variadic(Any),
    Function::new("join", &[Str, Any], join),
    Function::new("repeat", &[Int, Str], repeat),
    Function::new("replace", &[Str, Str, Str], replace),
    Function::new("trunc", &[Int, Str], trunc),
    Function::new("substr", &[Int, Int, Str], substr),
    Function::new("trim", &[Str], |call| Ok(trimmed(call.text(0), char::is_whitespace))),
    Function::new("trimAll", &[Str, Str], trim_all),
    Function::new("trimall", &[Str, Str], trim_all),
    Function::new("trimPrefix", &[Str, Str], trim_prefix),
    Function::new("trimSuffix", &[Str, Str], trim_suffix),
    Function::new("nospace", &[Str], nospace),
    Function::new("contains", &[Str, Str], |call| {
        Ok(memmem::find(call.bytes(1), call.bytes(0)).is_some().into())
    }),
    Function::new("hasPrefix", &[Str, Str], |call| {
        Ok(call.bytes(1).starts_with(call.bytes(0)).into())
    }),
    Function::new("hasSuffix", &[Str, Str], |call| {
        Ok(call.bytes(1).ends_with(call.bytes(0)).into())
    }),
    Function::new("plural", &[Str, Str, Int], |call| {
        Ok(call.value(usize::from(call.int(2) != 1)).clone())
    }),
    Function::new("splitList", &[Str, Str], split_list),
    Function::new("split", &[Str, Str], |call| split_to_map(call, call.text(1), -1)),
    Function::new("splitn", &[Str, Int, Str], |call| {
        split_to_map(call, call.text(2), call.int(1))
    }),
];

/// The argument at `index` as a number of bytes to make.
pub(crate) fn size(call: &Call, index: usize) -> Result<usize> {
    match call.int(index) {
        number @ ..0 => Err(call.failure(Failure::OutOfRange(number))),
        number if number > MAX_TEXT_BYTES as i64 => Err(Limit::TextBytes.into()),
        number => Ok(number as usize),
    }
}

fn indent(call: &mut Call, opening: &str) -> Result<Value> {
    let padding = " ".repeat(size(call, 0)?);
    let text = call.text(1);
    let origin = call.padding_origin();
    let mut output = TextBuilder::default();
    output.push(opening, origin);
    output.push(&padding, origin);
    let mut copied = 0;
    for line_break in memchr::memchr_iter(b'\n', text.bytes()) {
        output.push_slice(text, copied..line_break + 1);
        output.push(&padding, origin);
        copied = line_break + 1;
    }
    output.push_slice(text, copied..text.len());
    Ok(output.finish().into())
}

/// What `write` makes of each argument that is not nil, with spaces between.
fn spaced(call: &mut Call, write: fn(&mut Call, &Value, &mut TextBuilder) -> Result<()>) -> Result<Value> {
    let mut output = TextBuilder::default();
    for (index, argument) in call.arguments.iter().filter(|argument| !argument.is_nil()).enumerate() {
        if index > 0 {
            output.push(" ", call.own_origin());
        }
        write(call, argument, &mut output)?;
    }
    Ok(output.finish().into())
}

fn quote(call: &mut Call) -> Result<Value> {
    spaced(call, |call, argument, output| {
        let quotes = call.origin_from(std::slice::from_ref(argument));
        format::push_quoted(output, &string_of(call, argument)?, quotes);
        Ok(())
    })
}

fn squote(call: &mut Call) -> Result<Value> {
    spaced(call, |call, argument, output| {
        let quotes = call.origin_from(std::slice::from_ref(argument));
        output.push("'", quotes);
        output.push_text(&call.to_text(argument)?);
        output.push("'", quotes);
        Ok(())
    })
}

fn cat(call: &mut Call) -> Result<Value> {
    spaced(call, |call, argument, output| {
        output.push_text(&call.to_text(argument)?);
        Ok(())
    })
}

fn join(call: &mut Call) -> Result<Value> {
    let mut output = TextBuilder::default();
    for (index, item) in strings_of(call, call.value(1))?.iter().enumerate() {
        if index > 0 {
            output.push_text(call.text(0));
        }
        output.push_text(item);
    }
    Ok(output.finish().into())
}

fn repeat(call: &mut Call) -> Result<Value> {
    let text = call.text(1);
    let count = size(call, 0)?;
    let length = text.len().saturating_mul(count);
    if length > MAX_TEXT_BYTES {
        return Err(Limit::TextBytes.into());
    }
    call.computed_text(text.bytes().repeat(count))
}

fn replace(call: &mut Call) -> Result<Value> {
    let (old, new, text) = (call.bytes(0), call.text(1), call.text(2));
    let starts: Vec<usize> = match old {
        [] => utf8::runes(text.bytes())
            .map(|rune| rune.start)
            .chain([text.len()])
            .collect(),
        _ => memmem::find_iter(text.bytes(), old).collect(),
    };
    if starts.is_empty() {
        return Ok(call.value(2).clone());
    }
    call.budget().spend(starts.len() / 2)?;
    let mut output = TextBuilder::default();
    let mut copied = 0;
    for start in starts {
        output.push_slice(text, copied..start);
        output.push_text(new);
        copied = start + old.len();
    }
    output.push_slice(text, copied..text.len());
    Ok(output.finish().into())
}

fn trunc(call: &mut Call) -> Result<Value> {
    let text = call.text(1);
    let kept = call.int(0).unsigned_abs().min(text.len() as u64) as usize;
    let range = if call.int(0) < 0 {
        text.len() - kept..text.len()
    } else {
        0..kept
    };
    Ok(text.slice(range).into())
}

fn substr(call: &mut Call) -> Result<Value> {
    let (start, end, text) = (call.int(0), call.int(1), call.text(2));
    let length = text.len() as i64;
    let end = if start >= 0 && (end < 0 || end > length) {
        length
    } else {
        end
    };
    if !(start.max(0)..=length).contains(&end) {
        return Err(call.failure(Failure::OutOfRange(if start < 0 { end } else { start })));
    }
    Ok(text.slice(start.max(0) as usize..end as usize).into())
}

fn trimmed(text: &Text, is_trimmed: impl Fn(char) -> bool) -> Value {
    let Ok(string) = str::from_utf8(text.bytes()) else {
        let mut kept = utf8::runes(text.bytes()).filter(|rune| !is_trimmed(rune.char));
        let first = kept.next().map_or(0..0, |rune| rune.range());
        return text
            .slice(first.start..kept.last().map_or(first.end, |rune| rune.end))
            .into();
    };
    let end = string.trim_end_matches(&is_trimmed).len();
    let start = end - string[..end].trim_start_matches(&is_trimmed).len();
    text.slice(start..end).into()
}

fn trim_all(call: &mut Call) -> Result<Value> {
    let mut cutset = Vec::from_iter(call.str(0).chars());
    cutset.sort_unstable();
    Ok(trimmed(call.text(1), |c| cutset.binary_search(&c).is_ok()))
}

fn trim_prefix(call: &mut Call) -> Result<Value> {
    let text = call.text(1);
    let rest = text.bytes().strip_prefix(call.bytes(0)).unwrap_or(text.bytes());
    Ok(text.slice(text.len() - rest.len()..text.len()).into())
}

fn trim_suffix(call: &mut Call) -> Result<Value> {
    let text = call.text(1);
    let rest = text.bytes().strip_suffix(call.bytes(0)).unwrap_or(text.bytes());
    Ok(text.slice(0..rest.len()).into())
}

fn nospace(call: &mut Call) -> Result<Value> {
    let text = call.text(0);
    call.budget().spend(text.len() / 4)?;
    let mut output = TextBuilder::default();
    for rune in utf8::runes(text.bytes()).filter(|rune| !rune.char.is_whitespace()) {
        output.push_slice(text, rune.range());
    }
    Ok(output.finish().into())
}

/// The parts of `text` between the first argument: at most `max_parts` of them, or all if that is negative.
fn parts(call: &mut Call, text: &Text, max_parts: i64) -> Result<Vec<Value>> {
    let separator = call.bytes(0);
    if max_parts == 0 || (separator.is_empty() && text.is_empty()) {
        return Ok(Vec::new());
    }
    let max_cuts = usize::try_from(max_parts - i64::from(max_parts > 0))
        .unwrap_or(usize::MAX)
        .min(MAX_ITEMS);
    let cuts: Vec<usize> = match separator {
        [] => utf8::runes(text.bytes())
            .skip(1)
            .map(|rune| rune.start)
            .take(max_cuts)
            .collect(),
        _ => memmem::find_iter(text.bytes(), separator).take(max_cuts).collect(),
    };
    let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut + separator.len()));
    let ends = cuts.iter().copied().chain([text.len()]);
    slices(call, text, starts.zip(ends).map(|(start, end)| start..end))
}

pub(crate) fn slices(call: &mut Call, text: &Text, ranges: impl Iterator<Item = Range<usize>>) -> Result<Vec<Value>> {
    let slices = Vec::from_iter(ranges.take(MAX_ITEMS + 1).map(|range| Value::from(text.slice(range))));
    if slices.len() > MAX_ITEMS {
        return Err(Limit::Items.into());
    }
    call.budget().spend(text.steps() + 2 * slices.len())?;
    Ok(slices)
}

fn split_list(call: &mut Call) -> Result<Value> {
    Ok(List::new(&types::STRING_LIST, parts(call, call.text(1), -1)?).into())
}

fn split_to_map(call: &mut Call, text: &Text, max_parts: i64) -> Result<Value> {
    let parts = parts(call, text, max_parts)?.into_iter().enumerate();
    let entries = parts.map(|(index, part)| Entry::new(&*format!("_{index}"), part));
    Ok(Map::new(&types::STRING_MAP, entries.collect()).into())
}
