//! Diagnostics as text for a terminal.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Level, Message, Renderer, Snippet};

use crate::{Diagnostic, Fix, LineIndex, Severity, Span};

/// For one file. Nobody reads more in a terminal, and the other formats have them all.
const MAX_SHOWN: usize = 100;

pub fn print(out: &mut impl Write, file: &str, text: &str, diagnostics: &[Diagnostic]) -> io::Result<()> {
    if diagnostics.is_empty() {
        return Ok(());
    }
    let index = LineIndex::new(text);
    let file = printable(file);
    let mut listed: Vec<_> = diagnostics.iter().collect();
    if listed.len() > MAX_SHOWN {
        listed.sort_by_key(|diagnostic| diagnostic.severity);
    }
    for diagnostic in listed.into_iter().take(MAX_SHOWN) {
        // Only the lines concerned are handed over, or a long file with many faults would be read once for each.
        let shown = whole_lines(
            text,
            diagnostic
                .labels
                .iter()
                .fold(diagnostic.span, |all, label| all.cover(label.span)),
        );
        let within = |span: Span| span.start.saturating_sub(shown.start)..span.end.saturating_sub(shown.start);
        let labels = diagnostic.labels.iter();
        let snippet = Snippet::source(shown.of(text))
            .line_start(index.position(shown.start).line)
            .path(&file)
            .annotation(AnnotationKind::Primary.span(within(diagnostic.span)))
            .annotations(labels.map(|label| AnnotationKind::Context.span(within(label.span)).label(&label.message)));
        let group = level(diagnostic.severity)
            .primary_title(&diagnostic.message)
            .id(diagnostic.code.as_str())
            .element(snippet)
            .elements(diagnostic.fixes.iter().map(offer));
        // The renderer replaces the control characters of ASCII in the source, and adds its own for colour.
        let rendered = Renderer::styled().render(&[group]);
        writeln!(
            out,
            "{}\n",
            rendered.replace(|c: char| c.is_control() && !c.is_ascii(), "\u{fffd}")
        )?;
    }
    if diagnostics.len() > MAX_SHOWN {
        writeln!(out, "{file}: {} more are not shown.\n", diagnostics.len() - MAX_SHOWN)?;
    }
    Ok(())
}

fn offer(fix: &Fix) -> Message<'_> {
    let text = match fix.caution {
        Some(caution) => format!("{}\n{caution}", fix.title),
        None => fix.title.clone(),
    };
    Level::HELP
        .with_name(if fix.sure { "fix" } else { "maybe" })
        .message(printable(&text))
}

fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    }
}

fn whole_lines(text: &str, span: Span) -> Span {
    let first_line = text.len() - text.trim_start_matches('\u{feff}').len();
    let start = text[..span.start].rfind('\n').map_or(first_line, |newline| newline + 1);
    Span::new(
        start,
        text[span.end..]
            .find('\n')
            .map_or(text.len(), |newline| span.end + newline + 1),
    )
}

/// `text` without the control characters with which it could command a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}
