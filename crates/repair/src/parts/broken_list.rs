//! Repairs a List that does not parse as one, item by item. The items are told apart by their first lines.

use manifix_diagnostic::{Diagnostic, SourceMap, Span};
use manifix_yaml::outline::{self, Line};

use crate::checker::CandidateChecker;
use crate::search;

/// What stands around the items goes into the excerpt of each, so there may be no more than this.
const MAX_FRAME_BYTES: usize = 1024;

/// `None` unless `text` is plainly a List of several objects.
pub(crate) fn diagnose(checker: &CandidateChecker, text: &str) -> Option<Vec<Diagnostic>> {
    let items = items(text)?;
    let head = Span::new(0, items.first()?.start);
    let tail = Span::new(items.last()?.end, text.len());
    // An alias may stand for a part of another item.
    let has_anchors = text.contains(": &") || text.contains("- &");
    if items.len() < 2 || head.len() + tail.len() > MAX_FRAME_BYTES || has_anchors {
        return None;
    }
    // At the end of an excerpt, a key at the top level would pass for the List's own. In the text it cuts the items off.
    let is_top_level_key = |line: Line| line.has_data() && line.indent.is_empty() && !line.content.starts_with('-');
    let before_last_item = Span::new(head.end, items.last()?.start);
    if outline::lines(before_last_item.of(text)).any(is_top_level_key) {
        return None;
    }

    let mut diagnostics = Vec::new();
    for &item in &items {
        let mut excerpt = String::new();
        let mut to_text = SourceMap::default();
        for span in [head, item, tail].into_iter().filter(|span| !span.is_empty()) {
            excerpt += span.of(text);
            to_text.push_copy(span);
        }
        for diagnostic in search::diagnose_document(&checker.for_excerpt(&excerpt), &excerpt) {
            let in_text = to_text.map_diagnostic(diagnostic);
            // The first excerpt reports the faults of the frame.
            diagnostics.extend(in_text.filter(|found| item == items[0] || item.range().contains(&found.span.start)));
        }
    }
    Some(diagnostics)
}

/// The lines of each item. One whose first line is damaged counts as part of the item before it.
fn items(text: &str) -> Option<Vec<Span>> {
    let is_top_level = |line: &Line| line.indent.is_empty();
    let lines = || outline::lines(text);
    let kind = lines().find(|line| is_top_level(line) && line.content.starts_with("kind:"))?;
    let key = lines().find(|line| is_top_level(line) && line.content == "items:")?;
    if !kind.content.ends_with("List") {
        return None;
    }
    let mut below_key = lines()
        .filter(|line| line.start > key.start && line.has_data())
        .peekable();
    let indent = below_key.peek()?.indent;
    let starts_object = |line: &Line| {
        ["- apiVersion:", "- kind:"]
            .iter()
            .any(|start| line.content.starts_with(start))
    };
    let first_lines = below_key.filter(|line| line.indent == indent && starts_object(line));
    let mut borders: Vec<usize> = first_lines.map(|line| line.start).collect();
    // kubectl prints the List's own `kind` after the items.
    borders.push(if kind.start > *borders.last()? {
        kind.start
    } else {
        text.len()
    });
    Some(
        borders
            .array_windows()
            .map(|&[start, end]| Span::new(start, end))
            .collect(),
    )
}
