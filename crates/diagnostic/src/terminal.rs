//! Diagnostics as text for a terminal, with excerpts of their source.

use std::collections::HashMap;
use std::io::{self, Write};

use annotate_snippets::{Annotation, AnnotationKind, Level, Message, Renderer, Snippet};

use crate::{FileDiagnostic, FileId, FileSpan, Files, Fix, LineIndex, Place, Severity, Span};

/// For one file. Nobody reads more in a terminal, and the other formats have them all.
const MAX_SHOWN: usize = 100;

/// Prints the `diagnostics` of one file, in colour. Give it a stream that drops the colour where it is not wanted.
pub fn print(out: &mut impl Write, files: &dyn Files, diagnostics: &[FileDiagnostic]) -> io::Result<()> {
    let mut listed: Vec<&FileDiagnostic> = diagnostics.iter().collect();
    if listed.len() > MAX_SHOWN {
        // Errors must not be the ones that are left out.
        listed.sort_by_key(|diagnostic| diagnostic.severity);
    }
    let mut printer = Printer {
        files,
        indexes: HashMap::new(),
    };
    for diagnostic in listed.iter().take(MAX_SHOWN) {
        writeln!(out, "{}\n", printer.render(diagnostic))?;
    }
    if let Some(left_out) = listed.get(MAX_SHOWN) {
        let name = printable(files.name(left_out.span.file));
        writeln!(out, "{name}: {} more are not shown.\n", listed.len() - MAX_SHOWN)?;
    }
    Ok(())
}

/// `text` without the control characters with which it could command a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

struct Printer<'a> {
    files: &'a dyn Files,
    indexes: HashMap<FileId, LineIndex<'a>>,
}

/// A place to underline, with its label. The fault itself has none.
type Mark<'a> = (FileSpan, Option<&'a str>);

impl<'a> Printer<'a> {
    fn render(&mut self, diagnostic: &'a FileDiagnostic) -> String {
        let title = level(diagnostic.severity)
            .primary_title(&diagnostic.message)
            .id(diagnostic.code.as_str());
        let snippets = marks_by_file(diagnostic).into_iter().map(|marks| self.snippet(&marks));
        let group = title.elements(snippets).elements(diagnostic.fixes.iter().map(offer));
        let rendered = Renderer::styled().render(&[group]);
        // The renderer has replaced the ASCII control characters of the source, and added its own for colour.
        rendered.replace(|c: char| c.is_control() && !c.is_ascii(), "\u{fffd}")
    }

    /// The excerpt for `marks`, which are all in one file.
    fn snippet(&mut self, marks: &[Mark<'a>]) -> Snippet<'a, Annotation<'a>> {
        let (first, _) = marks[0];
        let text = self.files.text(first.file);
        let index = self.indexes.entry(first.file).or_insert_with(|| LineIndex::new(text));

        // Only these lines are handed over, or a long file with many faults would be read once for each.
        let marked = marks.iter().fold(first.span(), |all, (span, _)| all.cover(span.span()));
        let shown = whole_lines(text, marked);

        let annotations = marks.iter().map(|&(span, label)| {
            let within = span.start.saturating_sub(shown.start)..span.end.saturating_sub(shown.start);
            match label {
                Some(label) => AnnotationKind::Context.span(within).label(label),
                None => AnnotationKind::Primary.span(within),
            }
        });
        Snippet::source(shown.of(text))
            .line_start(index.position(shown.start).line)
            .path(printable(self.files.name(first.file)))
            .annotations(annotations)
    }
}

/// The fault's own file comes first.
fn marks_by_file(diagnostic: &FileDiagnostic) -> Vec<Vec<Mark<'_>>> {
    let mut groups = vec![vec![(diagnostic.span, None)]];
    for label in &diagnostic.labels {
        let mark = (label.span, Some(label.message.as_str()));
        match groups.iter_mut().find(|marks| marks[0].0.file == label.span.file) {
            Some(marks) => marks.push(mark),
            None => groups.push(vec![mark]),
        }
    }
    groups
}

fn offer(fix: &Fix<FileSpan>) -> Message<'_> {
    let text = match fix.caution {
        Some(caution) => format!("{}\n{caution}", fix.title),
        None => fix.title.clone(),
    };
    let name = if fix.sure { "fix" } else { "maybe" };
    Level::HELP.with_name(name).message(printable(&text))
}

fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    }
}

/// Widens `span` to whole lines, without the byte order mark.
fn whole_lines(text: &str, span: Span) -> Span {
    let first_line = text.len() - text.trim_start_matches('\u{feff}').len();
    let start = text[..span.start].rfind('\n').map_or(first_line, |newline| newline + 1);
    let end = text[span.end..]
        .find('\n')
        .map_or(text.len(), |newline| span.end + newline + 1);
    Span::new(start, end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::tests::{TwoFiles, across_two_files};

    #[test]
    fn a_label_in_another_file_gets_an_excerpt_of_that_file() {
        let mut out = Vec::new();
        print(&mut out, &TwoFiles, &[across_two_files()]).unwrap();
        let printed = String::from_utf8(out).unwrap();
        let (own, other) = printed.split_once("pod.yaml:3:6").unwrap();
        assert!(own.contains("service.yaml:1:6") && own.contains("the key"), "{printed}");
        assert!(other.contains("app: web") && other.contains("the Pod's"), "{printed}");
    }
}
