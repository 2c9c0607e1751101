//! Runs the examples and the cases of every rule.

mod snapshots;

use std::collections::{BTreeSet, HashSet};

use manifix_engine::{MAX_TEXT_BYTES, RuleCode, Version, Workspace, cases, rule, rules};
use strum::VariantArray;

/// The version for which examples are written.
const USUAL: Version = Version::v1(34);

/// What went wrong, unless `manifest` has just the finding `expected`, or none if none is.
fn mismatch(workspace: &Workspace, manifest: &str, expected: Option<RuleCode>) -> Option<String> {
    let found = workspace.check_text(manifest);
    let brief: Vec<_> = found
        .iter()
        .map(|diagnostic| (diagnostic.code, &diagnostic.message))
        .collect();
    let shown = manifest.split_whitespace().collect::<Vec<_>>().join(" ");
    (!found.iter().map(|diagnostic| diagnostic.code).eq(expected)).then(|| {
        format!(
            "{shown}\n  in {}: expected {expected:?}, found {brief:?}\n",
            workspace.version()
        )
    })
}

/// No signature is verified, so even a sound signing request gets a note.
fn note_on_good_example(code: RuleCode) -> Option<RuleCode> {
    (code == RuleCode::InvalidSigningRequest).then_some(RuleCode::NotChecked)
}

#[test]
fn each_bad_example_breaks_just_its_rule_and_each_good_one_none() {
    let workspace = Workspace::bundled(USUAL);
    let examples = rules().filter(|rule| rule.has_examples()).flat_map(|rule| {
        [
            (rule.bad, Some(rule.code)),
            (rule.good, note_on_good_example(rule.code)),
        ]
    });
    let failures: String = examples
        .filter_map(|(manifest, code)| mismatch(&workspace, manifest, code))
        .collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn each_case_holds_in_the_usual_version_and_at_the_ends_of_its_range() {
    let workspaces: Vec<_> = Version::all().map(Workspace::bundled).collect();
    let mut failures = String::new();
    for (rule, case) in cases() {
        let (first, last) = case.versions().into_inner();
        let versions = BTreeSet::from([first, USUAL.clamp(first, last), last]);
        for workspace in workspaces
            .iter()
            .filter(|workspace| versions.contains(&workspace.version()))
        {
            failures.extend(mismatch(workspace, &case.manifest(), case.expected_code(rule)));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn no_two_rules_on_manifests_share_a_code() {
    let mut seen = HashSet::new();
    for rule in rules() {
        assert!(seen.insert(rule.code), "{} is used twice", rule.code);
    }
}

#[test]
fn every_code_has_a_rule() {
    let without_rule: Vec<_> = RuleCode::VARIANTS
        .iter()
        .filter(|&&code| rule(code).is_none())
        .collect();
    assert!(
        without_rule.is_empty(),
        "{without_rule:?} must be listed in a family, or in the `RULES` of a crate"
    );
}

#[test]
fn codes_are_in_alphabetical_order() {
    for pair in RuleCode::VARIANTS.windows(2) {
        assert!(
            pair[0].as_str() < pair[1].as_str(),
            "{} must come before {}",
            pair[1],
            pair[0]
        );
    }
}

#[test]
fn a_text_past_the_limit_breaks_just_too_large() {
    let text = "#".repeat(MAX_TEXT_BYTES + 1);
    let found = Workspace::bundled(USUAL).check_text(&text);
    assert_eq!(
        Vec::from_iter(found.iter().map(|diagnostic| diagnostic.code)),
        [RuleCode::TooLarge]
    );
}
