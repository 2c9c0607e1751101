//! Scalars that pass a schema, the most telling first.

use manifix_custom::{Props, Validator, Violation, pattern};
use manifix_schema::Version;
use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::Value as Json;

/// The longest string that is made up to meet a `minLength` or a pattern.
const LONGEST: usize = 1024;

const WORDS: &str = "example example.com Example example-2 1 / example.com/example https://example.com 1.0.0 30s 1Gi";

/// Each passes `props`, unless none does: then the one is the best attempt.
pub(crate) fn candidates(props: Props, name: &str) -> Vec<Json> {
    let given = [&props.0["example"], &props.0["default"]]
        .into_iter()
        .chain(props.list("enum"));
    let made_up = match props.text("type") {
        "boolean" => vec![true.into(), false.into()],
        "integer" | "number" => numbers(props, name),
        _ if props.is_int_or_string() => [numbers(props, name), strings(props)].concat(),
        _ if name == "image" => [vec!["nginx:1.27".into()], strings(props)].concat(),
        _ if name == "schedule" => [vec!["0 3 * * *".into()], strings(props)].concat(),
        _ => strings(props),
    };
    let mut all: Vec<Json> = Vec::new();
    for value in given.filter(|value| !value.is_null()).cloned().chain(made_up) {
        if !all.contains(&value) {
            all.push(value);
        }
    }
    let validator = Validator::new(props, Version::NEWEST);
    let best_attempt = all[0].clone();
    all.retain(|value| !validator.value(value).iter().any(Violation::is_refusal));
    if all.is_empty() { vec![best_attempt] } else { all }
}

/// A CRD may constrain its resources' names too.
pub(crate) fn name(schema: Props, kind: &str) -> Json {
    let usual = Json::from(format!("{}-sample", kind.to_lowercase()));
    let Some(name) = schema
        .property("metadata")
        .and_then(|metadata| metadata.property("name"))
    else {
        return usual;
    };
    let mut with_example = name.0.clone();
    with_example["example"] = usual;
    candidates(Props(&with_example), "name").swap_remove(0)
}

fn numbers(props: Props, name: &str) -> Vec<Json> {
    let limit = |keyword: &str| props.0[keyword].as_f64();
    let usual = if name.to_lowercase().ends_with("port") {
        8080.0
    } else {
        1.0
    };
    let step = limit("multipleOf").unwrap_or(1.0);
    let from_minimum = limit("minimum")
        .into_iter()
        .flat_map(|least| (0..3).map(move |at| ((least / step).ceil() + f64::from(at)) * step));
    let middle = limit("minimum")
        .zip(limit("maximum"))
        .map(|(least, most)| least.midpoint(most));
    let from_maximum = limit("maximum")
        .into_iter()
        .flat_map(|most| (0..2).map(move |at| ((most / step).floor() - f64::from(at)) * step));
    let all = [usual, step, 2.0 * step, 3.0 * step, 0.0]
        .into_iter()
        .chain(from_minimum)
        .chain(middle)
        .chain(from_maximum);
    all.map(|number| {
        if number.fract() == 0.0 {
            (number as i64).into()
        } else {
            number.into()
        }
    })
    .collect()
}

fn strings(props: Props) -> Vec<Json> {
    let formatted = match props.text("format").replace('-', "").as_str() {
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
    };
    let shortest = props.0["minLength"]
        .as_u64()
        .map_or(1, |length| length.clamp(1, LONGEST as u64) as u32);
    let pattern = props.0["pattern"].as_str().and_then(|go| pattern::translate(go).ok());
    let tree = regex_syntax::parse(pattern.as_deref().unwrap_or("[a-z]+")).unwrap_or_else(|_| Hir::empty());
    let spelt = [shortest, 0, 2, 3, shortest - 1, shortest / 2]
        .into_iter()
        .flat_map(|repeats| (0..3).map(move |choice| (repeats, choice)));
    let spelt = spelt.map(|(repeats, choice)| {
        let mut text = String::new();
        spell(&tree, repeats, choice, &mut text);
        text
    });
    [formatted]
        .into_iter()
        .chain(WORDS.split(' '))
        .map(Json::from)
        .chain(spelt.map(Json::from))
        .collect()
}

/// Writes a match of `tree` that repeats what it can `repeats` times, and takes the `choice`th way where it can.
fn spell(tree: &Hir, repeats: u32, choice: usize, text: &mut String) {
    match tree.kind() {
        _ if text.len() > LONGEST => {}
        HirKind::Literal(literal) => *text += &String::from_utf8_lossy(&literal.0),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
            let plain: Vec<_> = ('a'..='z')
                .chain('1'..='9')
                .chain('!'..='~')
                .filter(has)
                .take(choice + 1)
                .collect();
            text.extend(plain.last().copied().or(class.iter().next().map(|range| range.start())));
        }
        HirKind::Repetition(repetition) => {
            for _ in 0..repeats.clamp(repetition.min, repetition.max.unwrap_or(u32::MAX)) {
                let before = text.len();
                spell(&repetition.sub, repeats, choice, text);
                if text.len() == before {
                    break;
                }
            }
        }
        HirKind::Capture(capture) => spell(&capture.sub, repeats, choice, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| spell(part, repeats, choice, text)),
        HirKind::Alternation(ways) => spell(&ways[choice % ways.len()], repeats, choice, text),
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
    }
}
