//! Finds what keeps a text from being split into documents and lines, such as a Markdown fence or a bad `---`.
//!
//! These mistakes are undone before the search, because they decide what a document is. Nothing here has a cost.

mod line_breaks;
mod line_prefixes;
mod separators;
mod single_line;
mod stray_text;
mod syntax;

pub(crate) use syntax::is_json;

use manifix_diagnostic::{Diagnostic, Edit, Span};
use manifix_schema::Schema;
use manifix_yaml::outline::{self, Line};

use crate::rules;
use crate::splice::Splicer;

pub(crate) fn diagnose(schema: &Schema, text: &str) -> Vec<Diagnostic> {
    let lines: Vec<_> = outline::lines(text).filter(Line::has_data).collect();
    let splicer = Splicer::new(text);
    if let Some(diagnostic) = diagnose_whole_text(splicer, &lines) {
        return vec![diagnostic];
    }
    // The indentation of the top-level keys.
    let first_yaml_line = lines.iter().find(|line| syntax::looks_like_yaml(line));
    let margin = first_yaml_line.map_or(0, |line| line.indent.len());

    let kinds = stray_text::classify(text, &lines, margin);
    let mut diagnostics = separators::diagnose(splicer, &lines, &kinds, margin);
    diagnostics.extend(stray_text::diagnose(&lines, &kinds));
    if diagnostics.is_empty() {
        return line_breaks::diagnose(schema, splicer);
    }
    diagnostics
}

/// A mistake that affects every line. Until it is undone, no line can be read.
fn diagnose_whole_text(splicer: Splicer, lines: &[Line]) -> Option<Diagnostic> {
    let line_feeds: Vec<_> = bare_carriage_returns(splicer.text)
        .map(|offset| Edit::replace(Span::new(offset, offset + 1), "\n"))
        .collect();
    if let Some(first) = line_feeds.first() {
        return Some(rules::bad_whitespace::bare_carriage_return().into_diagnostic(first.span, line_feeds));
    }
    if let Some(removals) = line_prefixes::remove(splicer.text) {
        return Some(rules::stray_text::line_prefixes().into_diagnostic(removals[0].span, removals));
    }
    let [only_line] = lines else { return None };
    let breaks = single_line::restore_breaks(only_line, splicer.spacing.newline)?;
    Some(rules::lost_indentation::lost_line_breaks().into_diagnostic(only_line.content_span(), breaks))
}

/// The offsets of the carriage returns that no line feed follows.
fn bare_carriage_returns(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('\r')
        .map(|(offset, _)| offset)
        .filter(|&offset| !text[offset + 1..].starts_with('\n'))
}

/// Whether YAML ends a line where an editor does not. Nor does [`Splicer`], so its edits would be wrong.
pub(crate) fn has_unusual_line_breaks(text: &str) -> bool {
    let has_unicode_break = !text.is_ascii() && text.contains(['\u{85}', '\u{2028}', '\u{2029}']);
    has_unicode_break || bare_carriage_returns(text).next().is_some()
}
