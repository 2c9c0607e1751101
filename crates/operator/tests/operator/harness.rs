//! Assertions on the findings for a paste, and builders of the Go that the tests paste.

use std::sync::LazyLock;

use manifix_diagnostic::{Diagnostic, Patch, RuleCode};
use manifix_operator::{SourceFile, lint};
use manifix_schema::{Schema, Version, bundled_pack};

pub(crate) static SCHEMA: LazyLock<Schema> =
    LazyLock::new(|| Schema::from_pack(bundled_pack(Version::v1(34))).unwrap());

/// The diagnostics of a paste, which has to parse.
pub(crate) fn diagnostics(text: &str) -> Vec<Diagnostic> {
    let files = [SourceFile::new("", text)];
    let parts = manifix_go::Parts::new(&files);
    assert_eq!(
        manifix_go::Program::parse(parts.files()).errors().next(),
        None,
        "in\n{text}"
    );
    lint(&files, &SCHEMA)
        .into_iter()
        .map(|(_, diagnostic)| diagnostic)
        .collect()
}

/// The codes of the diagnostics of a paste.
pub(crate) fn codes(text: &str) -> Vec<&'static str> {
    diagnostics(text)
        .iter()
        .map(|diagnostic| diagnostic.code.as_str())
        .collect()
}

/// `expected` has each error and warning, as its code and the text that it underlines.
#[track_caller]
pub(crate) fn assert_finds(text: &str, expected: &[(&str, &str)]) {
    let found = diagnostics(text);
    let actual: Vec<_> = found
        .iter()
        .filter(|diagnostic| diagnostic.code != RuleCode::NotChecked)
        .map(|diagnostic| (diagnostic.code.as_str(), diagnostic.span.of(text)))
        .collect();
    assert_eq!(actual, expected, "in\n{text}\n{found:#?}");
}

#[track_caller]
pub(crate) fn assert_silent(text: &str) {
    assert_finds(text, &[]);
}

/// The text after the first fix of the first diagnostic that has one.
#[track_caller]
pub(crate) fn fixed(text: &str) -> String {
    let found = diagnostics(text);
    let fix = found
        .iter()
        .find_map(|diagnostic| diagnostic.fixes.first())
        .unwrap_or_else(|| panic!("no fix for\n{text}\n{found:#?}"));
    Patch::of(&fix.edits).apply(text)
}

/// The fix turns `from` into `to`, and nothing is left to find.
#[track_caller]
pub(crate) fn assert_fix(text: &str, from: &str, to: &str) {
    assert!(text.contains(from));
    assert_eq!(fixed(text), text.replacen(from, to, 1));
    assert_silent(&fixed(text));
}

/// An RBAC marker, with the blank line that makes it take effect.
pub(crate) fn marker(arguments: &str) -> String {
    format!("// +kubebuilder:rbac:{arguments}\n\n")
}

/// A `Reconcile` method with these statements.
pub(crate) fn reconcile(body: &str) -> String {
    let signature = "func (r *AppReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error)";
    format!("{signature} {{\n{body}\nreturn ctrl.Result{{}}, nil\n}}\n")
}

/// The struct of a kind.
pub(crate) fn kind(name: &str, markers: &str, fields: &str) -> String {
    let meta = "metav1.TypeMeta `json:\",inline\"`\nmetav1.ObjectMeta `json:\"metadata\"`";
    format!("{markers}\ntype {name} struct {{\n{meta}\n{fields}\n}}\n\n")
}
