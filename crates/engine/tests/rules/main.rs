//! Runs the examples and the cases of every rule.

mod snapshots;

use std::collections::{BTreeSet, HashSet};

use manifix_engine::{Engine, RuleCode, Version, cases, rules};
use manifix_schema::bundled_pack;

/// The version for which examples are written.
const USUAL: Version = Version::v1(34);

fn engine(version: Version) -> Engine {
    Engine::new(bundled_pack(version)).unwrap()
}

/// What went wrong, unless `manifest` has just the finding `expected`, or none if none is.
fn mismatch(engine: &Engine, manifest: &str, expected: Option<RuleCode>) -> Option<String> {
    let found = engine.check(manifest);
    let brief: Vec<_> = found
        .iter()
        .map(|diagnostic| (diagnostic.code, &diagnostic.message))
        .collect();
    let shown = manifest.split_whitespace().collect::<Vec<_>>().join(" ");
    (!found.iter().map(|diagnostic| diagnostic.code).eq(expected)).then(|| {
        format!(
            "{shown}\n  in {}: expected {expected:?}, found {brief:?}\n",
            engine.version()
        )
    })
}

#[test]
fn each_bad_example_breaks_just_its_rule_and_each_good_one_none() {
    let engine = engine(USUAL);
    let examples = rules().flat_map(|rule| [(rule.bad, Some(rule.code)), (rule.good, None)]);
    let failures: String = examples
        .filter_map(|(manifest, code)| mismatch(&engine, manifest, code))
        .collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn each_case_holds_in_the_usual_version_and_at_the_ends_of_its_range() {
    let engines: Vec<_> = Version::all().map(engine).collect();
    let mut failures = String::new();
    for (rule, case) in cases() {
        let (first, last) = case.versions().into_inner();
        let versions = BTreeSet::from([first, USUAL.clamp(first, last), last]);
        for engine in engines.iter().filter(|engine| versions.contains(&engine.version())) {
            failures.extend(mismatch(engine, &case.manifest(), case.expected_code(rule)));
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
