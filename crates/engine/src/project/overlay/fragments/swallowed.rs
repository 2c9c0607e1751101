//! Finds a `target` that is indented so far that it has become the end of the inline patch above it.
//!
//! The kustomization is then in order by its schema, and within the patch the line has no right place.

use manifix_diagnostic::{Diagnostic, Edit, Fix, RuleCode, Severity, Span};
use manifix_yaml::outline::{self, Line, Shape};

/// `block` is the lines of an inline patch in `text`, whose entry has no `target`.
pub(super) fn target(text: &str, block: Span) -> Option<Diagnostic> {
    let header = text[..block.start].lines().next_back()?;
    let header_content = header.trim_start();
    let header_shape = Shape::read(header_content);
    // An item of `patchesStrategicMerge` has no key, and takes no `target`.
    header_shape.key?;
    let key_column = header.len() - header_content.len() + header_shape.body;

    let mut lines = outline::lines(block.of(text)).filter(Line::has_data);
    let margin = lines.next()?.indent.len();
    let line = lines.find(|line| line.indent.len() <= margin && line.content.starts_with("target:"))?;
    let indent = Span::new(line.start, line.start + line.indent.len()).shifted(block.start);

    let message = "`target` is indented so far that it is part of the patch's text.".to_owned();
    let key = Span::new(indent.end, indent.end + "target".len());
    let mut diagnostic = Diagnostic::new(Severity::Error, RuleCode::OverIndented, key, message);
    let edit = Edit::replace(indent, " ".repeat(key_column));
    // It changes what a block of text holds, which the gate never allows.
    diagnostic
        .fixes
        .push(Fix::new("Line it up with `patch`".to_owned(), false, vec![edit]));
    Some(diagnostic)
}
