//! A `---` that is malformed or missing.

use manifix_diagnostic::{Diagnostic, Edit, Span};
use manifix_yaml::outline::Line;

use super::stray_text::LineKind;
use super::syntax::{OBJECT_KEYS, leading_key};
use crate::rules::bad_separator;
use crate::splice::Splicer;

const SEPARATOR: &str = "---";

/// `kinds` has one item for each of `lines`, and `margin` is the indentation of the top-level keys.
pub(super) fn diagnose(splicer: Splicer, lines: &[Line], kinds: &[LineKind], margin: usize) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    // Those of `OBJECT_KEYS` that the current object has had.
    let mut seen_keys = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if kinds[index] != LineKind::Manifest {
            continue;
        }
        let span = line.content_span();
        let next_key = lines.get(index + 1).and_then(|next| top_level_key(next, margin));
        let is_before_object = matches!(next_key, Some("apiVersion" | "kind"));
        if let Some(edit) = correct_separator(line, is_before_object, splicer.spacing.newline) {
            seen_keys.clear();
            diagnostics.push(bad_separator::malformed().into_diagnostic(span, vec![edit]));
        } else if let Some(key) = top_level_key(line, margin)
            && OBJECT_KEYS.contains(&key)
        {
            if seen_keys.contains(&key) && starts_new_object(&lines[index..], margin) {
                seen_keys.clear();
                let edit = splicer.separator_above(span.start);
                diagnostics.push(bad_separator::missing().into_diagnostic(span, vec![edit]));
            }
            seen_keys.push(key);
        }
    }
    diagnostics
}

fn top_level_key<'a>(line: &Line<'a>, margin: usize) -> Option<&'a str> {
    if line.indent.len() > margin {
        return None;
    }
    leading_key(line)
}

/// If the line is a failed attempt at a separator, the edit that leaves three dashes alone on their line.
fn correct_separator(line: &Line, is_before_object: bool, newline: &str) -> Option<Edit> {
    let content = line.content;
    let span = line.content_span();
    let is_unindented = line.indent.is_empty();
    if content == SEPARATOR && is_unindented {
        return None;
    }
    if is_all_dashes(content) && (is_before_object || is_unindented) {
        return Some(Edit::replace(Span::new(line.start, span.end), SEPARATOR));
    }
    // `--- apiVersion: v1` lacks the line break after the separator.
    if let Some(rest) = content.strip_prefix(SEPARATOR).map(str::trim_start)
        && is_unindented
        && (rest.starts_with("apiVersion:") || rest.starts_with("kind:") || rest.starts_with('{'))
    {
        let gap = Span::new(span.start + SEPARATOR.len(), span.end - rest.len());
        return Some(Edit::replace(gap, newline));
    }
    // `name: web---` lacks the one before it. A longer run of dashes ends a certificate or a private key.
    let ends_in_separator = content.ends_with(SEPARATOR) && !content.ends_with("----");
    (ends_in_separator && is_before_object).then(|| Edit::insert(span.end - SEPARATOR.len(), newline))
}

fn is_all_dashes(content: &str) -> bool {
    content != "-" && content.chars().all(|c| matches!(c, '-' | '–' | '—' | '－' | '−' | '_'))
}

/// Whether the next top-level lines are all three [`OBJECT_KEYS`]. Two are not enough: in a text that has lost its
/// indentation, an object reference has its `apiVersion` and `kind` at the top level too.
fn starts_new_object(lines: &[Line], margin: usize) -> bool {
    let top_level_lines = lines.iter().filter(|line| line.indent.len() <= margin);
    let keys: Vec<_> = top_level_lines
        .take(OBJECT_KEYS.len())
        .filter_map(leading_key)
        .collect();
    OBJECT_KEYS.iter().all(|key| keys.contains(key))
}
