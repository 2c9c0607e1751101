//! Pins what a user sees for each rule: the diagnostics as the command prints them, and what each fix does.

use std::fmt::Write;

use anstream::adapter::strip_str;
use manifix_diagnostic::{Patch, terminal};
use manifix_engine::{CrdOptions, Diagnostic, Engine, SourceFile, Version, cases, go_rules, rules};
use similar::TextDiff;

use crate::{USUAL, engine};

#[test]
fn rules_on_manifests() {
    let engines: Vec<Engine> = Version::all().map(engine).collect();
    let describe_in = |version: Version, text: &str| {
        let engine = engines.iter().find(|engine| engine.version() == version).unwrap();
        describe("manifest.yaml", text, &engine.check(text))
    };
    for rule in rules() {
        let mut snapshot = format!("=== The example\n\n{}", describe_in(USUAL, rule.bad));
        for (_, case) in cases().filter(|(owner, case)| owner.code == rule.code && case.expected_code(rule).is_some()) {
            let (first, last) = case.versions().into_inner();
            let version = USUAL.clamp(first, last);
            let title = case.change().split_whitespace().collect::<Vec<_>>().join(" ");
            let description = describe_in(version, &case.manifest());
            write!(snapshot, "=== In {version}: {title}\n\n{description}").unwrap();
        }
        assert_snapshot("manifests", rule.code.as_str(), &snapshot);
    }
}

#[test]
fn rules_on_go() {
    let engine = engine(USUAL);
    for rule in go_rules() {
        let diagnostics = engine.check_go(&[SourceFile::new("types.go", rule.bad)], &CrdOptions::default());
        assert_snapshot(
            "go",
            rule.code.as_str(),
            &describe("types.go", rule.bad, &diagnostics[0]),
        );
    }
}

fn assert_snapshot(folder: &str, code: &str, snapshot: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(format!("snapshots/{folder}"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(code, snapshot));
}

/// The diagnostics of `text`, and then the fixed text of each of their fixes, as a diff.
fn describe(name: &str, text: &str, diagnostics: &[Diagnostic]) -> String {
    let mut styled = Vec::new();
    terminal::print(&mut styled, name, text, diagnostics).unwrap();
    let mut description = strip_str(str::from_utf8(&styled).unwrap()).to_string();
    for fix in diagnostics.iter().flat_map(|diagnostic| &diagnostic.fixes) {
        let fixed = Patch::of(&fix.edits).apply(text);
        let diff = TextDiff::from_lines(text, &fixed)
            .unified_diff()
            .context_radius(1)
            .to_string();
        writeln!(description, "After: {}\n{diff}", fix.title).unwrap();
    }
    description
}
