//! The functions on strings. Their indexes count characters.

use super::{Invocation, Outcome};
use crate::Budget;
use crate::Value::{self, Bool, Bytes, Int, List};
use crate::error::Failure;

pub(super) fn call(invocation: &mut Invocation) -> Option<Outcome> {
    let (text, rest) = match (invocation.function, invocation.arguments) {
        ("size", [Bytes(bytes)]) => return Some(Ok(Value::count(bytes.len()))),
        ("join", [List(list)]) => return Some(join(&list.items, "", invocation.budget)),
        ("join", [List(list), Value::String(separator)]) => {
            return Some(join(&list.items, separator, invocation.budget));
        }
        (_, [Value::String(text), rest @ ..]) => (&**text, rest),
        _ => return None,
    };
    let budget = &mut *invocation.budget;
    Some(match (invocation.function, rest) {
        ("size", []) => Ok(Value::count(text.chars().count())),
        ("contains", [Value::String(part)]) => Ok(Bool(text.contains(&**part))),
        ("startsWith", [Value::String(part)]) => Ok(Bool(text.starts_with(&**part))),
        ("endsWith", [Value::String(part)]) => Ok(Bool(text.ends_with(&**part))),
        ("lowerAscii", []) => Ok(Value::string(&text.to_ascii_lowercase())),
        ("upperAscii", []) => Ok(Value::string(&text.to_ascii_uppercase())),
        ("trim", []) => Ok(Value::string(text.trim())),
        ("strings.quote", []) => Ok(Value::string(&quote(text))),
        ("charAt", &[Int(index)]) => from(text, index).map(|rest| Value::string(&rest[..rest.ceil_char_boundary(1)])),
        ("substring", &[Int(start)]) => from(text, start).map(Value::string),
        ("substring", &[Int(start), Int(end)]) => {
            up_to(text, end).and_then(|head| from(head, start)).map(Value::string)
        }
        ("indexOf", [Value::String(part)]) => index_of(text, part, 0),
        ("indexOf", [Value::String(part), Int(start)]) => index_of(text, part, *start),
        ("lastIndexOf", [Value::String(part)]) => Ok(index_at(text, text.rfind(&**part))),
        ("lastIndexOf", [Value::String(part), Int(start)]) => last_index_of(text, part, *start),
        ("replace", [Value::String(old), Value::String(new)]) => replace(text, old, new, usize::MAX, budget),
        ("replace", [Value::String(old), Value::String(new), Int(most)]) => {
            replace(text, old, new, limit(*most), budget)
        }
        ("split", [Value::String(separator)]) => split(text, separator, usize::MAX, budget),
        ("split", [Value::String(separator), Int(most)]) => split(text, separator, limit(*most), budget),
        _ => return None,
    })
}

/// A negative count means that there is no limit.
pub(super) fn limit(count: i64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

/// The byte offset of a character, or of the end.
fn offset(text: &str, index: i64) -> Result<usize, Failure> {
    let mut boundaries = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    boundaries.nth(limit(index)).ok_or(Failure::IndexOutOfBounds)
}

fn from(text: &str, index: i64) -> Result<&str, Failure> {
    Ok(&text[offset(text, index)?..])
}

fn up_to(text: &str, index: i64) -> Result<&str, Failure> {
    Ok(&text[..offset(text, index)?])
}

fn index_at(text: &str, offset: Option<usize>) -> Value {
    offset.map_or(Int(-1), |offset| Value::count(text[..offset].chars().count()))
}

fn index_of(text: &str, part: &str, start: i64) -> Outcome {
    match from(text, start) {
        _ if part.is_empty() => Ok(Int(start)),
        Err(failure) if start < 0 => Err(failure),
        Err(_) => Ok(Int(-1)),
        Ok(rest) => Ok(index_at(
            text,
            rest.find(part).map(|found| text.len() - rest.len() + found),
        )),
    }
}

/// The last match that starts at or before `start`.
fn last_index_of(text: &str, part: &str, start: i64) -> Outcome {
    match offset(text, start) {
        _ if part.is_empty() => Ok(Int(start)),
        Err(failure) if start < 0 => Err(failure),
        Ok(offset) if offset < text.len() => {
            let searched = &text[..text.floor_char_boundary(offset + part.len())];
            Ok(index_at(text, searched.rfind(part)))
        }
        _ => Ok(Int(-1)),
    }
}

fn replace(text: &str, old: &str, new: &str, most: usize, budget: &mut Budget) -> Outcome {
    let count = text.matches(old).take(most).count();
    budget.spend_steps(count.saturating_mul(new.len()))?;
    Ok(Value::string(&text.replacen(old, new, most)))
}

fn split(text: &str, separator: &str, most: usize, budget: &mut Budget) -> Outcome {
    let mut pieces = Vec::new();
    let mut rest = Some(text).filter(|text| !(text.is_empty() && separator.is_empty()));
    while let Some(remaining) = rest
        && pieces.len() < most
    {
        budget.spend(1)?;
        let halves = if pieces.len() + 1 == most {
            None
        } else if separator.is_empty() {
            Some(remaining.split_at(remaining.ceil_char_boundary(1))).filter(|(_, tail)| !tail.is_empty())
        } else {
            remaining.split_once(separator)
        };
        pieces.push(Value::string(halves.map_or(remaining, |(head, _)| head)));
        rest = halves.map(|(_, tail)| tail);
    }
    Ok(Value::list(pieces))
}

fn join(items: &[Value], separator: &str, budget: &mut Budget) -> Outcome {
    let mut pieces = Vec::new();
    for item in items {
        let Value::String(piece) = item else {
            return Err(Failure::no_overload("join"));
        };
        budget.spend_steps(1 + piece.len() + separator.len())?;
        pieces.push(&**piece);
    }
    Ok(Value::string(&pieces.join(separator)))
}

pub(super) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(c) {
            Some(index) => quoted.extend(['\\', char::from(b"abfnrtv\\\""[index])]),
            None => quoted.push(c),
        }
    }
    quoted.push('"');
    quoted
}
