//! Tests of completion.

use manifix_assist::Assistant;
use manifix_assist::answer::{Completion, CompletionKind as Kind};
use manifix_check::Checker;
use manifix_diagnostic::Span;
use manifix_schema::Version;
use manifix_yaml::Document;

use crate::{POD, assistant, at_caret, schema};

fn offers(marked: &str, kind: Kind) -> Vec<Completion> {
    let (text, offset) = at_caret(marked);
    let items = assistant()
        .complete(&text, offset)
        .into_iter()
        .flat_map(|completions| completions.items);
    items.filter(|item| item.kind == kind).collect()
}

fn labels(marked: &str, kind: Kind) -> Vec<String> {
    offers(marked, kind).into_iter().map(|item| item.label).collect()
}

fn offer(marked: &str, kind: Kind, label: &str) -> Completion {
    offers(marked, kind)
        .into_iter()
        .find(|item| item.label == label)
        .expect(label)
}

/// Completes within the `spec` of a Pod.
#[track_caller]
fn assert_completes(before: &str, kind: Kind, label: &str, after: &str) {
    let marked = format!("{POD}{before}");
    let (mut text, offset) = at_caret(&marked);
    let range = assistant().complete(&text, offset).unwrap().range;
    text.replace_range(range.start..range.end, &offer(&marked, kind, label).insert);
    assert_eq!(&text[POD.len()..], after);
}

#[test]
fn keys_are_the_absent_ones_required_first() {
    let keys = labels(&format!("{POD}  ‸\n  hostname: a\n  broken: [\n"), Kind::Key);
    assert_eq!(keys[0], "containers");
    assert!(keys.contains(&"volumes".into()) && !keys.contains(&"hostname".into()));
    assert!(!labels(&format!("{POD}  containers:\n  - ‸\n    image: a\n"), Kind::Key).contains(&"image".into()));
}

#[test]
fn a_key_opens_its_value_at_the_right_indent() {
    assert_completes("  hostn‸", Kind::Key, "hostname", "  hostname: ");
    assert_completes("  hostn‸e: a", Kind::Key, "hostname", "  hostname: a");
    assert_completes("  aff‸", Kind::Key, "affinity", "  affinity:\n    ");
    assert_completes(
        "  containers:\n  - e‸",
        Kind::Key,
        "env",
        "  containers:\n  - env:\n    - ",
    );
    assert_completes(
        "  containers:\n    - e‸",
        Kind::Key,
        "env",
        "  containers:\n    - env:\n        - ",
    );
    assert_completes("  containers:\n    ‸", Kind::Key, "name", "  containers:\n    - name: ");
    assert_completes("  os: {‸}", Kind::Key, "name", "  os: {name}");
}

#[test]
fn values_are_enums_booleans_kinds_and_versions() {
    assert_eq!(
        labels(&format!("{POD}  restartPolicy: ‸"), Kind::Value),
        ["Always", "Never", "OnFailure"]
    );
    assert_eq!(
        labels(&format!("{POD}  hostPID: t‸ # why"), Kind::Value),
        ["true", "false"]
    );
    assert_completes(
        "  restartPolicy: \"N‸\"",
        Kind::Value,
        "Never",
        "  restartPolicy: \"Never\"",
    );
    assert_eq!(labels("apiVersion: batch/v1\nkind: ‸", Kind::Value), ["Job", "CronJob"]);
    assert_eq!(labels("apiVersion: ‸\nkind: CronJob", Kind::Value), ["batch/v1"]);
    assert_eq!(
        labels("kind: PersistentVolumeClaim\nspec:\n  accessModes: [‸]", Kind::Value)[0],
        "ReadOnlyMany"
    );
}

#[test]
fn nothing_is_offered_in_free_text() {
    for marked in [
        "  # ‸",
        "  hostname: ‸",
        "  hostname:‸",
        "  hostname: a\n    ‸",
        "  containers:\n  -‸",
        "  x: |\n    ‸",
    ] {
        let (text, offset) = at_caret(&format!("{POD}{marked}"));
        assert_eq!(assistant().complete(&text, offset), None, "{marked}");
    }
}

#[test]
fn a_skeleton_has_the_required_children_and_follows_the_file() {
    let marked = "kind: Pod\r\nspec:\r\n    containers:\r\n      - volumeM‸";
    let skeleton = offer(marked, Kind::Skeleton, "volumeMounts");
    assert_eq!(
        skeleton.insert,
        "volumeMounts:\r\n          - name: \r\n            mountPath: "
    );
    assert_eq!(
        skeleton.snippet,
        "volumeMounts:\n    - name: ${1:}\n      mountPath: ${2:}"
    );
}

#[test]
fn a_kind_that_is_begun_is_finished() {
    let rest = offer("apiVersion: v1\nkind: Service\n‸", Kind::Skeleton, "metadata, spec").snippet;
    assert!(
        rest.starts_with("metadata:\n  name: ${1:my-app}\nspec:\n  selector:\n    app: ${1:my-app}\n"),
        "{rest}"
    );
    assert!(
        offer(&format!("{POD}---\nDep‸"), Kind::Skeleton, "Deployment")
            .insert
            .starts_with("apiVersion: apps/v1\n")
    );
}

#[test]
fn the_skeletons_of_common_kinds_check_clean() {
    let common = include_str!("../../src/assistant/complete/skeletons.yaml");
    for version in [Version::v1(23), Version::NEWEST] {
        let checker = Checker::new(schema(version));
        let items = Assistant::new(checker.schema(), None).complete("", 0).unwrap().items;
        for name in common.lines().filter_map(|line| line.strip_prefix("kind: ")) {
            let text = &items.iter().find(|item| item.label == name).expect(name).insert;
            let parsed = Document::parse(text, Span::new(0, text.len()));
            assert!(checker.check(&parsed).is_empty(), "in {version}:\n{text}");
        }
    }
}
