//! The syntax of a CronJob's schedule.

use super::time_zone::is_zone;
use crate::formats::{Flaw, FormatResult, demand};

/// One of the five fields of a schedule.
struct Field {
    name: &'static str,
    min: u32,
    max: u32,
    /// The names of its values from `min` up, separated by spaces.
    value_names: &'static str,
}

const FIELDS: [Field; 5] = [
    Field::new("minute", 0, 59, ""),
    Field::new("hour", 0, 23, ""),
    Field::new("day of the month", 1, 31, ""),
    Field::new("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    Field::new("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
];

/// Each of these stands for all five fields.
const DESCRIPTORS: [&str; 7] = [
    "@hourly",
    "@daily",
    "@weekly",
    "@monthly",
    "@yearly",
    "@midnight",
    "@annually",
];

/// Five fields, a descriptor or `@every` and a duration. A time zone may come first.
pub(super) fn schedule(text: &str) -> FormatResult {
    let Some((zone, rest)) = split_time_zone(text) else {
        return schedule_without_zone(text);
    };
    demand(zone == "Local" || is_zone(zone), "names an unknown time zone")?;
    schedule_without_zone(rest.trim())
}

/// The zone in a leading `TZ=zone` or `CRON_TZ=zone`, and the rest of the text.
fn split_time_zone(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("CRON_").unwrap_or(text);
    text.strip_prefix("TZ=")?.split_once(' ')
}

fn schedule_without_zone(text: &str) -> FormatResult {
    if let Some(duration) = text.strip_prefix("@every ") {
        demand(is_duration(duration), "needs a duration such as `1h30m`")
    } else if DESCRIPTORS.contains(&text) {
        Ok(())
    } else if text.starts_with('@') {
        Err(Flaw::NotAmong(&DESCRIPTORS))
    } else {
        five_fields(text)
    }
}

fn five_fields(text: &str) -> FormatResult {
    let count = text.split_whitespace().count();
    if count != FIELDS.len() {
        return Err(Flaw::CronFieldCount(count));
    }
    for (written, field) in text.split_whitespace().zip(&FIELDS) {
        for part in written.split(',') {
            if !part.is_empty() && !field.accepts(part) {
                let Field { name, min, max, .. } = *field;
                return Err(Flaw::CronField {
                    name,
                    written: part.to_owned(),
                    min,
                    max,
                });
            }
        }
    }
    Ok(())
}

impl Field {
    const fn new(name: &'static str, min: u32, max: u32, value_names: &'static str) -> Self {
        Self {
            name,
            min,
            max,
            value_names,
        }
    }

    /// Whether `part` is like `*`, `3` or `1-5`, with or without a step such as `/2`.
    fn accepts(&self, part: &str) -> bool {
        let (range, step) = part.split_once('/').unwrap_or((part, "1"));
        if !step.parse::<u64>().is_ok_and(|step| step > 0) {
            return false;
        }
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        if matches!(first, "*" | "?") {
            return true;
        }
        match (self.parse_value(first), self.parse_value(last)) {
            (Some(first), Some(last)) => self.min <= first && first <= last && last <= self.max,
            _ => false,
        }
    }

    /// Reads a number, or a name such as `jan`.
    fn parse_value(&self, text: &str) -> Option<u32> {
        for (name, value) in self.value_names.split_whitespace().zip(self.min..) {
            if name.eq_ignore_ascii_case(text) {
                return Some(value);
            }
        }
        text.parse().ok()
    }
}

/// Whether Go reads it as a duration: numbers, each with a unit.
fn is_duration(text: &str) -> bool {
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    if text == "0" {
        return true;
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let is_unit = |unit: &str| matches!(unit, "ns" | "us" | "µs" | "μs" | "ms" | "s" | "m" | "h");
    let is_number = |number: &str| number != "." && number.matches('.').count() < 2;

    let mut units = text.split(is_numeric).filter(|unit| !unit.is_empty());
    let mut numbers = text.split(|c| !is_numeric(c)).filter(|number| !number.is_empty());
    text.starts_with(is_numeric) && !text.ends_with(is_numeric) && units.all(is_unit) && numbers.all(is_number)
}
