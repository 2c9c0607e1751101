//! Tests of parsing, from a text to its data or its error.

use serde_json::json;

use crate::{Document, Problem, emit, split_documents};

fn parse(text: &str) -> Document<'_> {
    Document::parse(text, split_documents(text)[0]).unwrap()
}

/// The data of each document that is not blank.
fn data(text: &str) -> Vec<serde_json::Value> {
    let read = |span| Document::parse(text, span).unwrap().root().map(|root| root.to_json());
    split_documents(text).into_iter().filter_map(read).collect()
}

#[track_caller]
fn assert_error(text: &str, problem: Problem, at: &str) {
    let error = split_documents(text)
        .into_iter()
        .find_map(|span| Document::parse(text, span).err())
        .unwrap();
    assert_eq!((error.problem, error.span.of(text)), (problem, at));
}

#[test]
fn scalars_follow_yaml_1_1() {
    assert_eq!(
        data("[NO, y, on, 0644, 1_000, 1e3, 0x1F, 1.10, 09, ~, 1:30, 2001-01-01, '1', !!str 2, -inf, 1.2.3, +]"),
        [json!([
            false,
            true,
            true,
            420,
            1000,
            1000,
            31,
            1.1,
            9,
            null,
            "1:30",
            "2001-01-01",
            "1",
            "2",
            "-inf",
            "1.2.3",
            "+"
        ])]
    );
}

#[test]
fn keys_become_the_strings_that_the_server_sees() {
    assert_eq!(
        data("on: a\n0x10: b\n'y': c"),
        [json!({"true": "a", "16": "b", "y": "c"})]
    );
}

#[test]
fn saved_forms_read_like_a_clean_file() {
    let expected = [json!({"a": "x\n"}), json!({"b": 2})];
    for text in [
        "a: |\n  x\n---\nb: 2\n",
        "\u{feff}---\r\na: |\r\n  x\r\n--- # next\r\n\r\n---\r\n# nothing\r\n---\r\n\u{feff}b: 2",
        "\u{feff}{\n\t\"a\": \"x\\n\"\n}{\"b\":2}\n",
        "{\"a\": \"x\\n\"}\n---\n{b: 2}\n",
    ] {
        assert_eq!(data(text), expected, "{text:?}");
    }
}

#[test]
fn json_may_escape_emoji_as_surrogates() {
    assert_eq!(
        data(r#"{"a": "\ud83d\ude80", "b": "C:\\udev"}"#),
        [json!({"a": "🚀", "b": "C:\\udev"})]
    );
}

#[test]
fn merges_apply_in_the_order_written() {
    let merged = data("a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {z: 3, <<: [*a, *b], w: 3}");
    assert_eq!(merged[0]["c"], json!({"x": 1, "z": 1, "w": 3}));
}

#[test]
fn the_last_duplicate_wins_and_the_loser_is_kept_on_record() {
    let document = parse("a: 1\nb: 2\na: 3\n");
    assert_eq!(document.root().unwrap().to_json(), json!({"a": 3, "b": 2}));
    let pairs: Vec<_> = document
        .overwritten()
        .map(|(lost, kept)| (lost.value.source(), kept.value.source()))
        .collect();
    assert_eq!(pairs, [("1", "3")]);
}

#[test]
fn text_after_the_root_is_dropped() {
    let text = "  a: 1\n# note\nb: 2\n";
    assert_eq!(data(text), [json!({"a": 1})]);
    assert_eq!(parse(text).dropped().unwrap().of(text), "b: 2");
    assert_eq!(parse("a: 1\n...\n# end\n").dropped(), None);
}

#[test]
fn spans_cover_what_is_written() {
    let text = "---\n名: &x 值 # c\nlist:\n- {k: \"v\"}\n- *x\n\n# after\nlast:\n";
    let document = parse(text);
    let root = document.root().unwrap();
    assert_eq!(root.get("名").unwrap().source(), "值");
    let list = root.get("list").unwrap();
    assert_eq!(
        (list.source(), list.primary_span().of(text)),
        ("- {k: \"v\"}\n- *x", "list")
    );
    assert_eq!(list.items().next().unwrap().get("k").unwrap().source(), "\"v\"");
    assert_eq!(root.entry("last").unwrap().value.primary_span().of(text), "last");
}

#[test]
fn syntax_errors_point_at_the_fault() {
    assert_error("a:\n\tb: 1\n", Problem::Tab, "\tb: 1");
    assert_error("a:\n  b: 1\n c: 2\n", Problem::Misaligned, "c: 2");
    assert_error("a: 1\n  b: 2\n", Problem::UnexpectedKey, "b: 2");
    assert_error("a: 1\nb 2\nc: 3\n", Problem::MissingColon, "b 2");
    assert_error("a: \"x\nb: 2\n", Problem::UnclosedQuote, "\"x");
    assert_error("a: [1, 2\nb: 2\n", Problem::UnclosedBracket('['), "[1, 2");
    assert_error("a: \"x\" y\n", Problem::TrailingText, "y");
    assert_error("a: \"\\d+\"\n", Problem::BadEscape, "\\d+\"");
    assert_error("a: */5 * * * *\n", Problem::ReservedStart('*'), "*/5 * * * *");
    assert_error("a: *b\n", Problem::UnknownAlias("b".into()), "*b");
    assert_error("a: x\u{1b}y\n", Problem::ControlCharacter('\u{1b}'), "\u{1b}y");
    assert_error("a: 1\n--- b: 2\n", Problem::BadSeparator, "--- b: 2");
    assert_error("a: {{ b }}\n", Problem::BadKey, "{ b }}");
    assert_error("a: .inf\n", Problem::NotFinite, ".inf");
}

#[test]
fn limits_refuse_deep_nesting_and_alias_bombs() {
    assert_error(&"[".repeat(100_000), Problem::TooDeep, "[");
    let levels = (1..10).map(|n| format!("k{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)));
    assert_error(
        &format!("k0: &a0 x\n{}", levels.collect::<String>()),
        Problem::TooManyAliases,
        "*a3",
    );
    let copies = format!("a: &a {}\nb: [{}]\n", "x".repeat(1 << 20), "*a, ".repeat(33));
    assert_error(&copies, Problem::TooManyAliases, "*a");
}

#[test]
fn emitted_strings_read_back_unchanged() {
    for text in [
        "web", "yes", "n", "1_000", "0X1F", "1.10", "", "a: b", "*", "a #b", "a,b", "x\ny", "<<", "\u{85}", "值",
    ] {
        let written = emit::string(text);
        assert_eq!(data(&format!("{written}: [{written}]")), [json!({text: [text]})]);
    }
    assert_eq!(emit::string("nginx:1.27"), "nginx:1.27");
}
