//! The gate's promises, over seeded manifests with block scalars, anchors, quotes and Lists.

use fastrand::Rng;
use manifix_diagnostic::Patch;
use manifix_engine::{Diagnostic, FixOptions};
use manifix_yaml::{Document, split_documents};
use serde_json::Value;

use crate::generator::{damage, mangle, manifest};
use crate::harness::{WORKSPACE, data, offers};

const SEEDS: u64 = 250;

fn has_errors(text: &str) -> bool {
    WORKSPACE.check_text(text).iter().any(Diagnostic::is_error)
}

/// Each manifest, and the same with errors that `spoil` has put in.
fn cases(spoil: fn(&mut Rng, &str) -> String) -> impl Iterator<Item = (String, String)> {
    let case = move |seed| {
        let mut rng = Rng::with_seed(seed);
        let meant = manifest(&mut rng);
        let broken = spoil(&mut rng, &meant);
        (meant, broken)
    };
    (0..SEEDS).map(case).filter(|(_, broken)| has_errors(broken))
}

/// The letters and digits of each value, in lower case and in order. A value counts once for each alias of it.
/// `None` unless the parser reads all of them.
fn values(text: &str) -> Option<Vec<String>> {
    let is_read_whole =
        |span| Document::parse(text, span).is_ok_and(|it| it.dropped().is_none() && it.overwritten().next().is_none());
    split_documents(text).into_iter().all(is_read_whole).then_some(())?;
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let (mut pending, mut values) = (data(text)?, Vec::new());
    while let Some(value) = pending.pop() {
        match value {
            Value::Object(entries) => pending.extend(entries.into_iter().map(|(_, value)| value)),
            Value::Array(items) => pending.extend(items),
            Value::Null => {}
            Value::String(text) if text.contains('\n') => values.push(text),
            Value::String(text) => values.push(letters(&text)),
            other => values.push(letters(&other.to_string())),
        }
    }
    values.sort();
    Some(values)
}

#[test]
fn the_generated_manifests_are_valid() {
    for seed in 0..SEEDS {
        let meant = manifest(&mut Rng::with_seed(seed));
        assert_eq!(WORKSPACE.check_text(&meant), [], "{meant}");
    }
}

#[test]
fn plain_fix_gives_the_authors_data_back_or_changes_nothing() {
    let (mut restored, mut all) = (0, 0);
    for (meant, broken) in cases(damage) {
        let fixed = WORKSPACE.fix_text(&broken, FixOptions::default());
        assert!(
            fixed.text == broken || data(&fixed.text) == data(&meant),
            "{broken}\nbecame\n{}",
            fixed.text
        );
        restored += usize::from(fixed.text != broken);
        all += 1;
    }
    assert!(2 * restored > all, "only {restored} of {all} were restored");
}

#[test]
fn no_sure_fix_changes_a_block_of_text_or_adds_or_loses_a_value() {
    for (_, broken) in cases(damage).chain(cases(mangle)) {
        let found = WORKSPACE.check_text(&broken);
        // A bare `1.10` reads as `1.1`.
        let Some(before) = values(&broken).filter(|_| !broken.contains(" 1.10")) else {
            continue;
        };
        // Without its space, `a:b` is one value.
        for diagnostic in found
            .iter()
            .filter(|it| !matches!(it.code.as_str(), "bad-punctuation" | "bad-whitespace"))
        {
            for fix in diagnostic.fixes.iter().filter(|fix| fix.sure) {
                let after = values(&Patch::of(&fix.edits).apply(&broken));
                assert!(after.is_none_or(|after| after == before), "{} on\n{broken}", fix.title);
            }
        }
    }
}

#[test]
fn plain_fix_loses_no_letter_of_any_text() {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
    for (_, broken) in cases(mangle) {
        let fixed = WORKSPACE.fix_text(&broken, FixOptions::default());
        // A typo may have a letter too many.
        assert!(
            letters(&fixed.text) + fixed.applied.len() >= letters(&broken),
            "{broken}\n{:?}",
            offers(&broken)
        );
    }
}

#[test]
fn a_second_run_changes_nothing_whatever_the_text() {
    for (_, broken) in cases(mangle) {
        for options in [FixOptions::default(), FixOptions::default().guess(true).warnings(true)] {
            let once = WORKSPACE.fix_text(&broken, options).text;
            assert_eq!(WORKSPACE.fix_text(&once, options).text, once, "from\n{broken}");
        }
    }
}
