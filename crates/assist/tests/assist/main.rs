//! Tests of the assistant: shared helpers, and what must hold for every kind of question.

mod browse;
mod complete;
mod cursor;
mod locate;

use std::sync::LazyLock;

use manifix_assist::Assistant;
use manifix_assist::answer::Range;
use manifix_descriptions::Descriptions;
use manifix_schema::{Schema, Version, bundled_pack};

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n";

fn schema(version: Version) -> Schema {
    Schema::from_pack(bundled_pack(version)).unwrap()
}

fn assistant() -> Assistant<'static> {
    static SCHEMA: LazyLock<Schema> = LazyLock::new(|| schema(Version::v1(34)));
    static DESCRIPTIONS: LazyLock<Descriptions> = LazyLock::new(|| {
        let mut descriptions = Descriptions::default();
        descriptions.insert("core/v1.Pod", None, "Containers that share a node.");
        descriptions.insert("core/v1.Container", None, "One program.");
        descriptions.insert("core/v1.PodSpec", Some("containers"), "What runs.");
        descriptions.insert(
            "core/v1.Container",
            Some("imagePullPolicy"),
            "When to ask the registry again.",
        );
        descriptions
    });
    Assistant::new(&SCHEMA, Some(&DESCRIPTIONS))
}

/// The text without its `‸`, and where that was.
fn at_caret(marked: &str) -> (String, usize) {
    (marked.replace('‸', ""), marked.find('‸').unwrap())
}

fn under(text: &str, range: Range) -> &str {
    &text[range.start..range.end]
}

#[test]
fn no_text_and_no_offset_makes_it_panic() {
    let pieces = [
        "kind: Pod\n",
        "spec:",
        "containers:",
        "- ",
        "-",
        "\n",
        "\r\n",
        "  ",
        "\t",
        "{",
        "}",
        "[",
        "]",
        ",",
        ":",
        ": ",
        "\"",
        "'",
        "\\",
        "#",
        "|",
        "---",
        "值",
        "\u{a0}",
        "\u{feff}",
        "&a ",
        "*a",
        "name",
    ];
    let errors = "unknown field \"spec.containers[0].值\"\nyaml: line 2: x\nspec: Required value\n: Invalid value";
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..1500 {
        let text: String = (0..random.usize(0..16))
            .map(|_| random.choice(pieces).unwrap())
            .collect();
        let assistant = assistant();
        let offset = random.usize(0..text.len() + 2);
        let mut ranges = Vec::new();
        ranges.extend(assistant.hover(&text, offset).map(|hover| hover.range));
        ranges.extend(assistant.complete(&text, offset).map(|completions| completions.range));
        ranges.extend(assistant.breadcrumb(&text, offset).iter().map(|crumb| crumb.range));
        ranges.extend(assistant.locate(&text, errors, &[]).iter().map(|place| place.range));
        assert!(
            ranges.iter().all(|range| text.get(range.start..range.end).is_some()),
            "{text:?} at {offset}"
        );
    }
}

#[test]
fn nesting_without_end_is_cut_off() {
    for text in ["- ".repeat(50_000), "[".repeat(50_000)] {
        assert_eq!(assistant().breadcrumb(&text, text.len()).len(), manifix_yaml::MAX_DEPTH);
    }
}
