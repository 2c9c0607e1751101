//! Makes up scalars that pass a schema, the most telling first.

use manifix_crd::JsonSchemaProps;
use manifix_custom::{FieldError, Validator, pattern};
use manifix_schema::Version;
use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind};
use serde_json::{Number, Value as Json};

/// The longest string that is made up to meet a `minLength` or a pattern, either of which could ask for gigabytes. Past
/// it, the sample names the limit that it does not meet.
const MAX_STRING_LENGTH: usize = 1024;

/// Strings that fit the patterns in common use.
const COMMON_STRINGS: [&str; 11] = [
    "example",
    "example.com",
    "Example",
    "example-2",
    "1",
    "/",
    "example.com/example",
    "https://example.com",
    "1.0.0",
    "30s",
    "1Gi",
];

/// Never empty. Each passes `schema`, unless none does: then there is just the first that was tried.
pub(crate) fn candidates(schema: &JsonSchemaProps, field_name: &str) -> Vec<Json> {
    let given = schema.example.iter().chain(&schema.default).chain(schema.enum_values());
    let mut distinct: Vec<Json> = Vec::new();
    for value in given.cloned().chain(made_up_values(schema, field_name)) {
        if !value.is_null() && !distinct.contains(&value) {
            distinct.push(value);
        }
    }
    let first = distinct[0].clone();
    let validator = Validator::new(schema, Version::NEWEST);
    distinct.retain(|value| !validator.validate_value(value).iter().any(FieldError::is_refusal));
    if distinct.is_empty() { vec![first] } else { distinct }
}

/// The sample's `metadata.name`, which a CRD may constrain too.
pub(crate) fn resource_name(root: &JsonSchemaProps, kind: &str) -> Json {
    let usual = Json::from(format!("{}-sample", kind.to_lowercase()));
    let Some(schema) = root.property("metadata").and_then(|metadata| metadata.property("name")) else {
        return usual;
    };
    let preferring_usual = JsonSchemaProps {
        example: Some(usual),
        ..schema.clone()
    };
    candidates(&preferring_usual, "name").swap_remove(0)
}

fn made_up_values(schema: &JsonSchemaProps, field_name: &str) -> Vec<Json> {
    let mut values = match schema.type_name() {
        "boolean" => return vec![true.into(), false.into()],
        "integer" | "number" => return numbers(schema, field_name),
        _ if schema.x_int_or_string => numbers(schema, field_name),
        _ if field_name == "image" => vec!["nginx:1.27".into()],
        _ if field_name == "schedule" => vec!["0 3 * * *".into()],
        _ => Vec::new(),
    };
    values.extend(strings(schema));
    values
}

/// Small numbers, then some near the schema's limits.
fn numbers(schema: &JsonSchemaProps, field_name: &str) -> Vec<Json> {
    let minimum = schema.minimum.as_ref().and_then(Number::as_f64);
    let maximum = schema.maximum.as_ref().and_then(Number::as_f64);
    let step = schema.multiple_of.as_ref().and_then(Number::as_f64).unwrap_or(1.0);
    let usual = if field_name.to_lowercase().ends_with("port") {
        8080.0
    } else {
        1.0
    };

    let mut numbers = vec![usual, step, 2.0 * step, 3.0 * step, 0.0];
    if let Some(minimum) = minimum {
        let steps = (minimum / step).ceil();
        numbers.extend([steps * step, (steps + 1.0) * step, (steps + 2.0) * step]);
    }
    if let (Some(minimum), Some(maximum)) = (minimum, maximum) {
        numbers.push(minimum.midpoint(maximum));
    }
    if let Some(maximum) = maximum {
        let steps = (maximum / step).floor();
        numbers.extend([steps * step, (steps - 1.0) * step]);
    }
    numbers.into_iter().map(number_to_json).collect()
}

fn number_to_json(number: f64) -> Json {
    if number.fract() == 0.0 {
        (number as i64).into()
    } else {
        number.into()
    }
}

/// An example of the format, then common strings, then some that are generated from the pattern.
fn strings(schema: &JsonSchemaProps) -> Vec<Json> {
    let mut strings = vec![example_of_format(&schema.format).into()];
    strings.extend(COMMON_STRINGS.map(Json::from));

    let min_length = schema.min_length.as_ref().and_then(Number::as_u64).unwrap_or(1);
    let min_length = min_length.clamp(1, MAX_STRING_LENGTH as u64) as u32;
    let translated = schema
        .pattern
        .as_deref()
        .and_then(|go_pattern| pattern::translate(go_pattern).ok());
    let regex = regex_syntax::parse(translated.as_deref().unwrap_or("[a-z]+")).unwrap_or_else(|_| Hir::empty());
    for repeats in [min_length, 0, 2, 3, min_length - 1, min_length / 2] {
        for choice in 0..3 {
            let mut generator = MatchGenerator {
                repeats,
                choice,
                text: String::new(),
            };
            generator.write(&regex);
            strings.push(generator.text.into());
        }
    }
    strings
}

fn example_of_format(format: &str) -> &'static str {
    match format.replace('-', "").as_str() {
        "bsonobjectid" => "507f1f77bcf86cd799439011",
        "byte" => "ZXhhbXBsZQ==",
        "cidr" => "192.0.2.0/24",
        "date" => "2025-01-31",
        "datetime" => "2025-01-31T09:00:00Z",
        "duration" => "30s",
        "email" => "team@example.com",
        "hexcolor" => "#336699",
        "hostname" => "example.com",
        "ipv4" => "192.0.2.1",
        "ipv6" => "2001:db8::1",
        "mac" => "02:00:5e:10:00:00",
        "ssn" => "000-00-0000",
        "uri" => "https://example.com",
        "uuid" | "uuid4" => "123e4567-e89b-42d3-a456-426614174000",
        "uuid3" => "123e4567-e89b-32d3-a456-426614174000",
        "uuid5" => "123e4567-e89b-52d3-a456-426614174000",
        _ => "example",
    }
}

/// Writes one text that matches a regular expression.
struct MatchGenerator {
    /// How often it repeats whatever may be repeated.
    repeats: u32,
    /// Which of several branches or characters it takes.
    choice: usize,
    text: String,
}

impl MatchGenerator {
    fn write(&mut self, regex: &Hir) {
        if self.text.len() > MAX_STRING_LENGTH {
            return;
        }
        match regex.kind() {
            HirKind::Literal(literal) => self.text += &String::from_utf8_lossy(&literal.0),
            HirKind::Class(Class::Unicode(class)) => self.text.extend(pick_character(class, self.choice)),
            HirKind::Repetition(repetition) => {
                let count = self.repeats.clamp(repetition.min, repetition.max.unwrap_or(u32::MAX));
                for _ in 0..count {
                    let length_before = self.text.len();
                    self.write(&repetition.sub);
                    if self.text.len() == length_before {
                        break;
                    }
                }
            }
            HirKind::Capture(capture) => self.write(&capture.sub),
            HirKind::Concat(parts) => {
                for part in parts {
                    self.write(part);
                }
            }
            HirKind::Alternation(branches) => self.write(&branches[self.choice % branches.len()]),
            HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
        }
    }
}

/// Prefers letters, then digits, then other visible ASCII.
fn pick_character(class: &ClassUnicode, choice: usize) -> Option<char> {
    let is_in_class = |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
    let preferred = ('a'..='z').chain('1'..='9').chain('!'..='~');
    let chosen = preferred.filter(is_in_class).take(choice + 1).last();
    chosen.or_else(|| Some(class.iter().next()?.start()))
}
