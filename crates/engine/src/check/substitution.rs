//! Text in a folder that some tool has yet to fill in: Flux, `envsubst`, or a script with `sed`.

use manifix_check::is_placeholder;
use manifix_diagnostic::{Diagnostic, Fix, RuleCode, Span};
use manifix_yaml::Document;

/// A copy of `document` that parses, if the braces of its placeholders are all that keep it from that.
///
/// In `args: [${A}]` they are YAML's own syntax until `envsubst` has run. The copy has `$(A)`, which is a placeholder
/// too and is just as long, so every span holds for both.
pub(super) fn without_braces(document: &str) -> Option<String> {
    let parses = |text: &str| Document::parse(text, Span::new(0, text.len())).is_ok();
    if !document.contains("${") || parses(document) {
        return None;
    }
    let mut copy = String::new();
    let mut rest = document;
    while let Some((before, after)) = rest.split_once("${")
        && let Some((name, after)) = after.split_once('}')
    {
        copy.extend([before, "$(", name, ")"]);
        rest = after;
    }
    copy += rest;
    parses(&copy).then_some(copy)
}

/// Drops the fixes that would write the text of [`without_braces`] into the user's file, and those ranked below them.
pub(super) fn drop_fixes_that_copy_placeholders(diagnostics: &mut [Diagnostic]) {
    for diagnostic in diagnostics {
        let copies = |fix: &Fix| fix.edits.iter().any(|edit| edit.text.contains(['(', ')']));
        let safe = diagnostic.fixes.iter().take_while(|fix| !copies(fix)).count();
        diagnostic.fixes.truncate(safe);
    }
}

/// Whether a whole line is a placeholder, which then stands for any number of lines.
pub(super) fn has_placeholder_line(document: &str) -> bool {
    document
        .lines()
        .any(|line| line.trim().starts_with("${") && is_placeholder(line.trim()))
}

/// Whether the text at fault is a template's action, or a value with one in it, such as `etcd-{{cell}}`.
///
/// In a pasted manifest that may only lack its quotes. In a folder, it is far more often for a tool to fill in.
pub(super) fn is_about_action(document: &str, error: &Diagnostic) -> bool {
    let first_line = error.span.of(document).lines().next().unwrap_or_default();
    let Some((before, after)) = first_line.split_once("{{") else {
        return false;
    };
    // With a key before it the whole line is at fault, which says nothing of the action if it is the indentation.
    let is_about_value = !before.contains(": ") || error.code == RuleCode::BadPunctuation;
    after.contains("}}") && is_about_value && !before.contains(['"', '\''])
}
