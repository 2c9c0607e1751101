//! Tells the manifests in docs from what only sketches one. Docs leave things out, and let the reader fill them in.

use std::sync::Arc;

use manifix_check::{Content, Summary};
use manifix_diagnostic::{Diagnostic, RuleCode, Severity};

use crate::Role;
use crate::check::analysis::PlacedDocument;
use crate::check::document::CheckedDocument;
use crate::check::part::Part;

/// The documents of a block that are Kubernetes objects, with only the faults that their author cannot have meant.
pub(in crate::check) fn examples(block: &Part, documents: Vec<PlacedDocument>, role: Role) -> Vec<PlacedDocument> {
    // What is left of a block after `...` is a document of its own, so the whole block is judged here.
    if block.text.lines().any(|line| is_elision(line) || has_callout(line)) {
        return Vec::new();
    }
    let mut examples = Vec::new();
    for (span, checked) in documents {
        let text = span.of(&block.text);
        if checked.content == Content::Manifest && has_header(text) {
            examples.push((span, Arc::new(as_example(text, &checked, role))));
        }
    }
    examples
}

/// Dots in place of lines or of a value, as in `...`, `- ...`, `spec: {...}` or `[…]`. The indentation of what is
/// left seldom holds.
fn is_elision(line: &str) -> bool {
    let code = line.split(" #").next().unwrap_or(line);
    let is_comment = code.trim_start().starts_with('#');
    let is_dots = |word: &str| word.starts_with("..") && word.bytes().all(|byte| byte == b'.') || word == "…";
    let mut words = code.split(|c: char| c.is_whitespace() || "{}[]()<>,:".contains(c));
    !is_comment && (words.any(is_dots) || code.contains("<snip") || code.trim() == ".")
}

/// A number after a line that the prose refers to, as in `name: web [1]` or `spec: <2>`.
fn has_callout(line: &str) -> bool {
    let Some((code, last_word)) = line.trim_end().rsplit_once(' ') else {
        return false;
    };
    let number = last_word
        .trim_start_matches(['[', '<', '('])
        .trim_end_matches([']', '>', ')']);
    let is_bracketed_number = number.len() + 2 == last_word.len() && number.parse::<u8>().is_ok();
    // `[1]` as a key's whole value is a list, and a comment may hold anything.
    let is_list = code.trim_end().ends_with(':') && last_word.starts_with('[');
    is_bracketed_number && !is_list && !code.contains('#')
}

/// A fragment has no `apiVersion` or no `kind` of its own.
fn has_header(text: &str) -> bool {
    let has_key = |key: &str| {
        text.lines()
            .any(|line| line.trim_start_matches([' ', '{', '"']).to_lowercase().starts_with(key))
    };
    has_key("apiversion") && has_key("kind")
}

fn as_example(text: &str, checked: &CheckedDocument, role: Role) -> CheckedDocument {
    let is_fragment = checked.diagnostics.iter().any(shows_omission);
    let mut diagnostics = checked.diagnostics.clone();
    diagnostics.retain(|diagnostic| !is_on_blank_to_fill(text, diagnostic));
    if is_fragment {
        diagnostics.retain(|diagnostic| holds_for_any_fragment(diagnostic.code));
    }
    // Docs also show bad examples on purpose, and those must not fail a whole repository.
    if role == Role::Found {
        for error in diagnostics.iter_mut().filter(|diagnostic| diagnostic.is_error()) {
            error.severity = Severity::Warning;
        }
    }
    // An example's references lead to objects that the reader has, or that other blocks show.
    CheckedDocument {
        content: checked.content,
        diagnostics,
        summary: Summary::default(),
        objects: checked.objects,
    }
}

/// Whether the fault is only that something is not there.
fn shows_omission(diagnostic: &Diagnostic) -> bool {
    match diagnostic.code {
        RuleCode::MissingField => true,
        RuleCode::UnknownVolume => diagnostic.fixes.is_empty(),
        _ => false,
    }
}

/// Whether the line at fault has something for the reader to replace, such as `<name>`, `[on|off]` or `YOUR_PROJECT`.
fn is_on_blank_to_fill(text: &str, diagnostic: &Diagnostic) -> bool {
    let line_start = text[..diagnostic.span.start]
        .rfind('\n')
        .map_or(0, |newline| newline + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let code = line.split(" #").next().unwrap_or(line);
    let has_angle_brackets = code.split_once('<').is_some_and(|(_, rest)| rest.contains('>'));
    let has_choices = code.split_whitespace().any(|word| word.trim_matches('|').contains('|'));

    let is_in_capitals =
        |word: &str| word.len() > 2 && !word.contains(char::is_lowercase) && word.contains(char::is_uppercase);
    let has_capitals = diagnostic
        .span
        .of(text)
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .any(is_in_capitals);
    let has_sure_fix = diagnostic.fixes.first().is_some_and(|fix| fix.sure);
    has_angle_brackets || has_choices || (has_capitals && !has_sure_fix)
}

/// Whether the rule is about what is written, and so does not depend on what a fragment leaves out.
fn holds_for_any_fragment(code: RuleCode) -> bool {
    use RuleCode::*;
    matches!(
        code,
        UnknownField
            | WrongType
            | InvalidEnum
            | UnknownKind
            | UnservedVersion
            | DeprecatedVersion
            | FormerField
            | DuplicateKey
            | UnderIndented
            | OverIndented
            | MisplacedField
            | NotChecked
    )
}
