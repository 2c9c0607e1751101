//! Durations and timestamps, as Go reads and writes them.

use chrono::{DateTime, Datelike, FixedOffset, SecondsFormat, TimeDelta, Timelike};

use super::{Invocation, Outcome};
use crate::Value::{self, Int};
use crate::error::Failure;

pub(crate) type Timestamp = DateTime<FixedOffset>;

const MILLISECOND: i64 = 1_000_000;
const SECOND: i64 = 1000 * MILLISECOND;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;

/// A unit of the format `duration` of a schema.
struct Unit {
    symbols: &'static [&'static str],
    /// Any word that starts so names it too.
    stem: &'static str,
    nanos: i64,
}

const fn unit(symbols: &'static [&'static str], stem: &'static str, nanos: i64) -> Unit {
    Unit { symbols, stem, nanos }
}

const UNITS: [Unit; 8] = [
    unit(&["ns"], "nano", 1),
    unit(&["us", "µs"], "micro", 1000),
    unit(&["ms"], "milli", MILLISECOND),
    unit(&["s"], "sec", SECOND),
    unit(&["m"], "min", MINUTE),
    unit(&["h", "hr"], "hour", HOUR),
    unit(&["d"], "day", 24 * HOUR),
    unit(&["w", "wk"], "week", 7 * 24 * HOUR),
];

pub(super) fn call(invocation: &mut Invocation) -> Option<Outcome> {
    let (at, zone) = match (invocation.function, invocation.arguments) {
        ("getHours", [Value::Duration(nanos)]) => return Some(Ok(Int(nanos / HOUR))),
        ("getMinutes", [Value::Duration(nanos)]) => return Some(Ok(Int(nanos / MINUTE))),
        ("getSeconds", [Value::Duration(nanos)]) => return Some(Ok(Int(nanos / SECOND))),
        ("getMilliseconds", [Value::Duration(nanos)]) => return Some(Ok(Int(nanos / MILLISECOND))),
        (_, [Value::Timestamp(at)]) => (at, "UTC"),
        (_, [Value::Timestamp(at), Value::String(zone)]) => (at, &**zone),
        _ => return None,
    };
    let part: fn(Timestamp) -> u32 = match invocation.function {
        "getFullYear" => |at| at.year().unsigned_abs(),
        "getMonth" => |at| at.month0(),
        "getDayOfYear" => |at| at.ordinal0(),
        "getDayOfMonth" => |at| at.day0(),
        "getDate" => |at| at.day(),
        "getDayOfWeek" => |at| at.weekday().num_days_from_sunday(),
        "getHours" => |at| at.hour(),
        "getMinutes" => |at| at.minute(),
        "getSeconds" => |at| at.second(),
        "getMilliseconds" => |at| at.timestamp_subsec_millis(),
        _ => return None,
    };
    // A zone with a name, such as `Europe/Paris`, would need the database of time zones.
    let offset = if zone == "UTC" {
        FixedOffset::east_opt(0)
    } else {
        zone.parse().ok().filter(|_| zone.contains(':'))
    };
    let local = offset
        .map(|offset| at.with_timezone(&offset))
        .ok_or(Failure::Unsupported);
    Some(local.map(|local| Int(part(local).into())))
}

/// As `duration()` reads it: `1h30m` or `-1.5s`, but neither days nor spaces.
pub(super) fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = 0_i128;
    loop {
        let (number, after) = split_while(rest, is_numeric);
        let (symbol, after) = split_while(after, |c| !is_numeric(c));
        let nanos = match symbol {
            "ns" => 1,
            "us" | "µs" | "μs" => 1000,
            "ms" => MILLISECOND,
            "s" => SECOND,
            "m" => MINUTE,
            "h" => HOUR,
            _ => return None,
        };
        // This also refuses a number without digits, or with two points.
        number.parse::<f64>().ok()?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let whole: u64 = format!("0{whole}").parse().ok()?;
        let fraction: f64 = format!("0.{fraction}").parse().ok()?;
        total = total.checked_add(i128::from(whole) * i128::from(nanos) + (fraction * nanos as f64) as i128)?;
        rest = after;
        if rest.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
    }
}

/// A string of the format `duration` may also be `2 weeks` or `1d`. Whatever is not a number with a unit is skipped.
pub(crate) fn parse_duration_of_schema(text: &str) -> Option<i64> {
    if let Some(nanos) = parse_duration(text) {
        return Some(nanos);
    }
    let mut total = None;
    let mut rest = text;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (digits, after) = split_while(&rest[start..], |c| c.is_ascii_digit());
        let (word, after) = split_while(after.trim_start(), |c| c.is_ascii_alphabetic() || c == 'µ');
        let word = word.to_lowercase();
        let is_named = |unit: &&Unit| unit.symbols.contains(&word.as_str()) || word.starts_with(unit.stem);
        if let Some(unit) = UNITS.iter().find(is_named) {
            let nanos = digits.parse::<i64>().ok()?.wrapping_mul(unit.nanos);
            total = Some(nanos.wrapping_add(total.unwrap_or(0)));
        }
        rest = after;
    }
    total
}

fn split_while(text: &str, is_part: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !is_part(c)).unwrap_or(text.len()))
}

/// RFC 3339. Unlike chrono, Go takes neither lower case, a space for the `T`, nor a leap second.
pub(crate) fn parse_timestamp(text: &str) -> Option<Timestamp> {
    let at = DateTime::parse_from_rfc3339(text).ok()?;
    let is_leap_second = i64::from(at.nanosecond()) >= SECOND;
    (!text.contains(['t', 'z', ' ']) && !is_leap_second && is_in_range(&at)).then_some(at)
}

pub(super) fn timestamp_to_text(at: &Timestamp) -> String {
    let full = at.to_rfc3339_opts(SecondsFormat::Nanos, true);
    let (seconds, rest) = full.split_once('.').unwrap_or((&full, ""));
    let (fraction, zone) = split_while(rest, |c| c.is_ascii_digit());
    match fraction.trim_end_matches('0') {
        "" => format!("{seconds}{zone}"),
        fraction => format!("{seconds}.{fraction}{zone}"),
    }
}

pub(super) fn from_unix(seconds: i64) -> Option<Value> {
    let at = DateTime::from_timestamp(seconds, 0)?.fixed_offset();
    is_in_range(&at).then_some(Value::Timestamp(at))
}

pub(super) fn shifted(at: Timestamp, nanos: i64) -> Option<Value> {
    let moved = at.checked_add_signed(TimeDelta::nanoseconds(nanos))?;
    is_in_range(&moved).then_some(Value::Timestamp(moved))
}

fn is_in_range(at: &Timestamp) -> bool {
    (1..=9999).contains(&at.naive_utc().year())
}
