//! `format`, which fills a template such as `'%s has %d'` with values.

use super::conversions::to_text;
use super::strings::quote;
use super::{Invocation, Outcome};
use crate::error::Failure;
use crate::{Budget, Value};

const DEFAULT_PRECISION: usize = 6;

/// The most digits after the point, as in `%.2f`. A rule that asks for more is not checked.
const MAX_PRECISION: usize = 999;

pub(crate) enum Piece<'a> {
    Text(&'a str),
    Clause { verb: char, precision: usize },
}

impl Piece<'_> {
    pub(crate) fn verb(&self) -> Option<char> {
        match *self {
            Self::Text(_) => None,
            Self::Clause { verb, .. } => Some(verb),
        }
    }
}

/// `None` if a `%` starts no clause.
pub(crate) fn parse(template: &str) -> Option<Vec<Piece<'_>>> {
    let mut pieces = Vec::new();
    let mut rest = template;
    while let Some((text, mut clause)) = rest.split_once('%') {
        pieces.push(Piece::Text(text));
        if let Some(after) = clause.strip_prefix('%') {
            pieces.push(Piece::Text("%"));
            rest = after;
            continue;
        }
        let mut precision = DEFAULT_PRECISION;
        if let Some(after_point) = clause.strip_prefix('.') {
            let (digits, after) = after_point.split_at(after_point.find(|c: char| !c.is_ascii_digit())?);
            precision = digits.parse().ok()?;
            clause = after;
        }
        let verb = clause.chars().next().filter(|&verb| "sdfebxXo".contains(verb))?;
        pieces.push(Piece::Clause { verb, precision });
        rest = &clause[1..];
    }
    pieces.push(Piece::Text(rest));
    Some(pieces)
}

pub(super) fn call(invocation: &mut Invocation) -> Option<Outcome> {
    match (invocation.function, invocation.arguments) {
        ("format", [Value::String(template), Value::List(values)]) => {
            Some(fill(template, &values.items, invocation.budget))
        }
        _ => None,
    }
}

fn bad_argument() -> Failure {
    Failure::bad_argument("format")
}

fn fill(template: &str, values: &[Value], budget: &mut Budget) -> Outcome {
    let mut values = values.iter();
    let mut filled = String::new();
    for piece in parse(template).ok_or_else(bad_argument)? {
        match piece {
            Piece::Text(text) => filled += text,
            Piece::Clause { verb, precision } => {
                let text = write_clause(verb, precision, values.next().ok_or_else(bad_argument)?, budget)?;
                budget.spend_steps(text.len())?;
                filled += &text;
            }
        }
    }
    Ok(Value::string(&filled))
}

fn write_clause(verb: char, precision: usize, value: &Value, budget: &mut Budget) -> Result<String, Failure> {
    let integer = match *value {
        Value::Int(number) => Some(i128::from(number)),
        Value::Uint(number) => Some(i128::from(number)),
        Value::Bool(flag) if verb == 'b' => Some(i128::from(flag)),
        _ => None,
    };
    let in_hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let text = match (verb, value, integer) {
        ('s', ..) => write_plain(value, budget)?,
        ('d', _, Some(number)) => number.to_string(),
        ('b' | 'o' | 'x' | 'X', _, Some(number)) => {
            let sign = if number < 0 { "-" } else { "" };
            let magnitude = number.unsigned_abs();
            match verb {
                'b' => format!("{sign}{magnitude:b}"),
                'o' => format!("{sign}{magnitude:o}"),
                _ => format!("{sign}{magnitude:x}"),
            }
        }
        ('x' | 'X', Value::String(text), _) => in_hex(text.as_bytes()),
        ('x' | 'X', Value::Bytes(bytes), _) => in_hex(bytes),
        ('f', Value::Double(number), _) if number.is_finite() && precision <= MAX_PRECISION => {
            with_thousands(&format!("{number:.precision$}"))
        }
        // The server typesets these, with signs such as `×` and `∞`.
        ('f' | 'e', Value::Double(_) | Value::String(_), _) => return Err(Failure::Unsupported),
        _ => return Err(bad_argument()),
    };
    Ok(if verb == 'X' { text.to_uppercase() } else { text })
}

/// `1234.5` as `1,234.5`.
fn with_thousands(number: &str) -> String {
    let first_digit = usize::from(number.starts_with('-'));
    let mut grouped = number.to_owned();
    let mut end = number.find('.').unwrap_or(number.len());
    while end > first_digit + 3 {
        end -= 3;
        grouped.insert(end, ',');
    }
    grouped
}

fn write_plain(value: &Value, budget: &mut Budget) -> Result<String, Failure> {
    match value {
        Value::Null => Ok("null".to_owned()),
        Value::Type(name) => Ok(name.to_string()),
        Value::List(list) => {
            let items: Result<Vec<_>, _> = list.items.iter().map(|item| write_member(item, budget)).collect();
            Ok(format!("[{}]", items?.join(", ")))
        }
        Value::Map(map) => {
            let mut entries = Vec::new();
            for (key, value) in &map.entries {
                entries.push([write_member(&key.to_value(), budget)?, write_member(value, budget)?]);
            }
            entries.sort();
            let entries: Vec<_> = entries.iter().map(|entry| entry.join(":")).collect();
            Ok(format!("{{{}}}", entries.join(", ")))
        }
        Value::Ip(_) | Value::Cidr(_) => Err(bad_argument()),
        _ => to_text(value).ok_or_else(bad_argument),
    }
}

/// Inside a list or a map, a value is written much as its literal is.
fn write_member(value: &Value, budget: &mut Budget) -> Result<String, Failure> {
    let plain = write_plain(value, budget)?;
    budget.spend_steps(1 + plain.len())?;
    Ok(match value {
        Value::String(_) => quote(&plain),
        Value::Bytes(_) => format!("b{}", quote(&plain)),
        Value::Double(number) => format!("{number:.DEFAULT_PRECISION$}"),
        Value::Duration(_) => format!("duration(\"{plain}\")"),
        Value::Timestamp(_) => format!("timestamp(\"{plain}\")"),
        _ => plain,
    })
}
