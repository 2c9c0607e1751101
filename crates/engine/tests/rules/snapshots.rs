//! Pins what a user sees for each rule: the diagnostics as the command prints them, and what each fix does.
//!
//! After a change that is meant, run `./dev snapshots` and read the diff.

use std::fmt::Write;

use anstream::adapter::strip_str;
use manifix_diagnostic::{Edit, Patch};
use manifix_engine::{File, Place, Version, Workspace, cases, go_rules, rules, terminal};
use similar::TextDiff;

use crate::USUAL;

#[test]
fn rules_on_manifests() {
    let workspaces: Vec<Workspace> = Version::all().map(Workspace::bundled).collect();
    let describe_in = |version: Version, text: &str| {
        let workspace = workspaces
            .iter()
            .find(|workspace| workspace.version() == version)
            .unwrap();
        describe(workspace, "manifest.yaml", text)
    };
    for rule in rules().filter(|rule| rule.has_examples()) {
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
    let workspace = Workspace::bundled(USUAL);
    for rule in go_rules() {
        assert_snapshot("go", rule.code.as_str(), &describe(&workspace, "types.go", rule.bad));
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
fn describe(empty: &Workspace, name: &str, text: &str) -> String {
    let mut workspace = empty.clone();
    let file = workspace.add(File::new(name, text));
    let diagnostics = workspace.check(file);

    let mut styled = Vec::new();
    terminal::print(&mut styled, &workspace, &diagnostics).unwrap();
    let mut description = strip_str(str::from_utf8(&styled).unwrap()).to_string();
    for fix in diagnostics.iter().flat_map(|diagnostic| &diagnostic.fixes) {
        let edits: Vec<Edit> = fix
            .edits
            .iter()
            .map(|edit| Edit::replace(edit.span.span(), &edit.text))
            .collect();
        let fixed = Patch::of(&edits).apply(text);
        let diff = TextDiff::from_lines(text, &fixed)
            .unified_diff()
            .context_radius(1)
            .to_string();
        writeln!(description, "After: {}\n{diff}", fix.title).unwrap();
    }
    description
}
