//! Faults in what surrounds and separates documents. They are mended first, since they decide what a document is.

mod line_breaks;
mod margin;
mod run_together;
mod separators;
mod strays;

use manifix_diagnostic::{Diagnostic, Edit, Span};
use manifix_schema::Schema;
use manifix_yaml::outline::{self, Line, Shape};

use crate::rules::{bad_whitespace, lost_indentation, stray_text};
use crate::splice::Splicer;

const HEADER: [&str; 3] = ["apiVersion", "kind", "metadata"];

pub(crate) fn faults(schema: &Schema, text: &str) -> Vec<Diagnostic> {
    let lines: Vec<_> = outline::lines(text).filter(Line::has_data).collect();
    let splicer = Splicer::new(text);
    if let Some(fault) = of_whole_text(splicer, &lines) {
        return vec![fault];
    }
    let margin = lines
        .iter()
        .find(|line| is_yaml(line))
        .map_or(0, |line| line.indent.len());
    let roles = strays::roles(text, &lines, margin);
    let mut faults = separators::faults(splicer, &lines, &roles, margin);
    faults.extend(strays::faults(&lines, &roles));
    if faults.is_empty() {
        faults = line_breaks::faults(schema, splicer);
    }
    faults
}

/// Damage to every line. Until it is undone, no line can be read.
fn of_whole_text(Splicer { text, style }: Splicer, lines: &[Line]) -> Option<Diagnostic> {
    let returns: Vec<_> = bare_returns(text)
        .map(|at| Edit::replace(Span::new(at, at + 1), "\n"))
        .collect();
    if let Some(first) = returns.first() {
        return Some(bad_whitespace::bare_return().at(first.span, returns));
    }
    if let Some(marks) = margin::marks(text) {
        return Some(stray_text::margin().at(marks[0].span, marks));
    }
    let [line] = lines else { return None };
    let breaks = run_together::breaks(line, style.newline)?;
    Some(lost_indentation::with_line_breaks().at(line.content_span(), breaks))
}

fn bare_returns(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('\r')
        .map(|(at, _)| at)
        .filter(|&at| !text[at + 1..].starts_with('\n'))
}

/// Whether YAML ends a line where an editor, and so the code that splices lines, does not.
pub(crate) fn has_hidden_breaks(text: &str) -> bool {
    bare_returns(text).next().is_some() || (!text.is_ascii() && text.contains(['\u{85}', '\u{2028}', '\u{2029}']))
}

fn is_yaml(line: &Line) -> bool {
    key(line).is_some() || line.content.starts_with(['"', '{', '}']) || line.content.starts_with("- ")
}

/// Only a key that Kubernetes could have: a shell command may hold a colon too.
fn key<'a>(line: &Line<'a>) -> Option<&'a str> {
    let shape = Shape::read(line.content);
    shape
        .key
        .map(|key| key.of(line.content))
        .filter(|key| shape.dashes.is_empty() && !key.contains(' '))
}
