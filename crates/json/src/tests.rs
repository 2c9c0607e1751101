//! The reader against what serde_json writes, and against damaged texts.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::scanner::MAX_DEPTH;
use crate::{Malformed, from_slice, from_str};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Unit,
    Newtype(Option<Box<Shape>>),
    Tuple(i32, bool),
    Struct { names: BTreeMap<String, Vec<char>> },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Place {
    line: usize,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Record {
    text: String,
    #[serde(flatten)]
    place: Place,
    shapes: Vec<Shape>,
}

fn record() -> Record {
    let names = BTreeMap::from([("a\"b".to_owned(), vec![]), (String::new(), vec!['é', '\n'])]);
    Record {
        text: "\"\\/\u{8}\u{c}\n\r\t\u{1} é 🦀".to_owned(),
        place: Place { line: 7 },
        shapes: vec![
            Shape::Unit,
            Shape::Newtype(None),
            Shape::Newtype(Some(Box::new(Shape::Tuple(-1, true)))),
            Shape::Struct { names },
        ],
    }
}

#[test]
fn reads_what_serde_json_writes() {
    assert_eq!(from_str(&serde_json::to_string(&record()).unwrap()), Ok(record()));
    assert_eq!(
        from_str(&serde_json::to_string_pretty(&record()).unwrap()),
        Ok(record())
    );
}

#[test]
fn a_text_that_is_cut_anywhere_is_malformed() {
    let json = serde_json::to_vec(&record()).unwrap();
    for length in 0..json.len() {
        assert_eq!(from_slice::<Record>(&json[..length]), Err(Malformed));
        assert_eq!(from_slice::<IgnoredAny>(&json[..length]), Err(Malformed));
    }
}

#[test]
fn wrong_punctuation_and_escapes_are_malformed() {
    let texts = [
        "[1,]",
        "[,1]",
        "[1 2]",
        "[[] 2]",
        "[1}",
        "[]]",
        "{1:2}",
        "<html>",
        r#""\é""#,
        r#""\u00é""#,
    ];
    for json in texts {
        assert_eq!(from_str::<IgnoredAny>(json), Err(Malformed), "{json}");
        assert_eq!(from_str::<serde_json::Value>(json), Err(Malformed), "{json}");
    }
    for json in [
        r#""Tuple""#,
        r#"{"Unit"}"#,
        r#"{"Tuple":[1,true,2]}"#,
        r#"{"Tuple":[1.5,true]}"#,
    ] {
        assert_eq!(from_str::<Shape>(json), Err(Malformed), "{json}");
    }
}

#[test]
fn unknown_fields_are_skipped_whatever_they_hold() {
    let json = r#"{"la\"ter":{"a":[1.5e-3,null,true,"}"],"b":{}},"line":3}"#;
    assert_eq!(from_str(json), Ok(Place { line: 3 }));
}

#[test]
fn surrogates_are_paired_and_a_lone_one_is_replaced() {
    let text: String = from_str(r#""\ud83e\udd80 \ud83e\u0041 \udd80""#).unwrap();
    assert_eq!(text, "🦀 \u{fffd}A \u{fffd}");
}

#[test]
fn nesting_is_limited() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(from_str(&nested(MAX_DEPTH)), Ok(IgnoredAny));
    assert_eq!(from_str::<IgnoredAny>(&nested(MAX_DEPTH + 1)), Err(Malformed));
}
