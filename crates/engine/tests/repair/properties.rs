//! What holds for every fix, over seeded damage to one manifest.

use fastrand::Rng;
use manifix_diagnostic::Patch;
use manifix_engine::FixOptions;

use crate::harness::{WORKSPACE, data};

const SAMPLE: &str = include_str!("sample.yaml");
const SEEDS: u64 = 150;

/// Damage that loses nothing, so that the author's data can be had back.
fn damaged(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut lines: Vec<String> = SAMPLE.lines().map(str::to_owned).collect();
    let is_structure = |line: &String| line.contains(':') && !line.trim_start().starts_with('#');
    let places: Vec<_> = (0..lines.len()).filter(|&index| is_structure(&lines[index])).collect();
    for _ in 0..rng.usize(1..=2) {
        let line = &mut lines[places[rng.usize(..places.len())]];
        let (indent, content) = (line.len() - line.trim_start().len(), line.trim_start().to_owned());
        *line = match rng.u8(..6) {
            0 => " ".repeat(indent + rng.usize(1..=3)) + &content,
            1 => " ".repeat(indent.saturating_sub(rng.usize(1..=3))) + &content,
            2 => line.replacen("    ", "\t", 1),
            3 => line.replacen(": ", "：", 1),
            4 => line.replacen("- ", "  ", 1),
            _ => " ".repeat(indent.saturating_sub(2)) + "- " + &content,
        };
    }
    lines.join("\n") + "\n"
}

fn comments(text: &str) -> Vec<&str> {
    let mut comments: Vec<_> = text.lines().filter_map(|line| Some(line.split_once("# ")?.1)).collect();
    comments.sort_unstable();
    comments
}

fn guessing() -> FixOptions {
    FixOptions::default().guess(true)
}

#[test]
fn every_offered_fix_keeps_the_comments_and_the_values() {
    for broken in (0..SEEDS).map(damaged) {
        for fix in WORKSPACE.check_text(&broken).iter().flat_map(|found| &found.fixes) {
            let mended = Patch::of(&fix.edits).apply(&broken);
            assert_eq!(comments(&mended), comments(SAMPLE), "{} on\n{broken}", fix.title);
            for value in [
                "\"shop:1.10\"",
                "'fast'",
                "[sh, -c]",
                "/ready",
                "serve --port 8080",
                "front",
            ] {
                assert!(mended.contains(value), "{} lost {value} from\n{broken}", fix.title);
            }
        }
    }
}

#[test]
fn sure_fixes_that_leave_a_file_clean_restore_its_data() {
    let mut restored = 0;
    for broken in (0..SEEDS).map(damaged) {
        let fixed = WORKSPACE.fix_text(&broken, FixOptions::default());
        if fixed.diagnostics.is_empty() && !fixed.applied.is_empty() {
            assert!(data(&fixed.text) == data(SAMPLE), "{broken}\nbecame\n{}", fixed.text);
            restored += 1;
        }
    }
    assert!(restored > SEEDS / 2, "only {restored} were restored");
}

#[test]
fn a_second_run_changes_nothing() {
    for broken in (0..SEEDS).map(damaged) {
        let once = WORKSPACE.fix_text(&broken, guessing()).text;
        assert_eq!(WORKSPACE.fix_text(&once, guessing()).text, once);
    }
}

#[test]
fn crlf_and_a_byte_order_mark_are_kept_and_change_nothing_else() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for broken in (0..SEEDS).map(damaged) {
        assert_eq!(
            WORKSPACE.fix_text(&saved(&broken), guessing()).text,
            saved(&WORKSPACE.fix_text(&broken, guessing()).text)
        );
    }
}

#[test]
fn a_manifest_without_errors_is_untouched() {
    assert_eq!(WORKSPACE.check_text(SAMPLE), []);
    let is_accepted = |text: &String| WORKSPACE.check_text(text).iter().all(|found| !found.is_error());
    for accepted in (0..SEEDS).map(damaged).filter(is_accepted) {
        assert_eq!(WORKSPACE.fix_text(&accepted, guessing()).text, accepted);
    }
}

#[test]
fn every_prefix_gets_spans_within_it_and_fixes_that_end() {
    for (end, _) in SAMPLE.char_indices() {
        let prefix = &SAMPLE[..end];
        let fixed = WORKSPACE.fix_text(prefix, guessing().warnings(true));
        assert!(fixed.applied.len() < 10, "{prefix}\ntook {:?}", fixed.applied);
        assert!(
            fixed
                .diagnostics
                .iter()
                .all(|found| fixed.text.get(found.span.range()).is_some())
        );
    }
}
