//! Finds where each byte of a YAML string is written, in spite of quotes, escapes, indentation and folding.

use std::ops::Range;

use manifix_diagnostic::Span;
use manifix_template::{Origin, Role, Site, Text, TextBuilder};
use manifix_yaml::{Node, Style};

use super::read::Origins;

/// The string of `node`, with origins.
pub(super) fn aligned(node: Node, origins: Origins, role: Role) -> Text {
    let string = node.as_str().unwrap_or_default();
    let written = node.source();
    let mut aligner = Aligner {
        output: TextBuilder::default(),
        written,
        span: node.span(),
        origins,
        role,
    };
    match node.style() {
        _ if string == written => aligner.copy(0..written.len()),
        Style::Block if written.starts_with('|') => aligner.literal(string),
        Style::Block => aligner.folded(string, written.find('\n').unwrap_or(written.len())),
        Style::Quoted => aligner.folded(string, 1),
        Style::Plain if written.contains('\n') => aligner.folded(string, 0),
        _ => aligner.rewrite(string, 0..written.len()),
    }
    aligner.output.finish()
}

/// Its ranges are in `written`.
struct Aligner<'a> {
    output: TextBuilder,
    written: &'a str,
    span: Span,
    origins: Origins<'a>,
    role: Role,
}

impl Aligner<'_> {
    fn copy(&mut self, range: Range<usize>) {
        let start = self.span.start + range.start;
        match self.origins {
            Origins::Text(text) => self.output.push_slice(text, start..start + range.len()),
            Origins::File(file) => {
                let origin = Origin::Copied {
                    role: self.role,
                    site: Site::new(file, self.span),
                    offset: start as u32,
                };
                self.output.push(&self.written.as_bytes()[range], origin);
            }
        }
    }

    fn rewrite(&mut self, string: &str, range: Range<usize>) {
        let start = self.span.start;
        match self.origins {
            Origins::Text(text) => self
                .output
                .push_rewritten(string, text, start + range.start..start + range.end),
            Origins::File(file) => {
                let origin = Origin::copy_of(self.role, Site::new(file, self.span));
                self.output.push(string, origin.rewritten());
            }
        }
    }

    /// Each line of a `|` string is the end of one written line.
    fn literal(&mut self, string: &str) {
        let mut written_lines = self.written.split_inclusive('\n');
        let mut start = written_lines.next().map_or(0, str::len);
        for line in string.split_inclusive('\n') {
            let written_line = written_lines.next().unwrap_or_default();
            let content = line.trim_end_matches('\n');
            let written_content = written_line.trim_end_matches(['\r', '\n']);
            let content_end = start + written_content.len();
            let end = start + written_line.len();
            if !written_content.ends_with(content) {
                self.rewrite(line, 0..self.written.len());
            } else {
                self.copy(content_end - content.len()..content_end);
                match (line.ends_with('\n'), written_line.ends_with('\n')) {
                    (true, true) => self.copy(end - 1..end),
                    (true, false) => self.rewrite("\n", 0..self.written.len()),
                    (false, _) => {}
                }
            }
            start = end;
        }
    }

    /// Walks the string and what is written side by side, from `offset` in the latter.
    fn folded(&mut self, string: &str, mut offset: usize) {
        let quote = self.written.chars().next();
        let mut copy_start = offset;
        for (index, c) in string.char_indices() {
            let gap = gap_length(&self.written[offset..], c, quote);
            let rest = &self.written[offset + gap..];
            let escape = escape_length(rest, quote);
            let is_copy = escape.is_none() && rest.starts_with(c);
            if gap > 0 || !is_copy {
                self.copy(copy_start..offset);
                offset += gap;
                copy_start = offset;
            }
            if is_copy {
                offset += c.len_utf8();
                continue;
            }
            // What is neither a copy nor an escape is the space or the break that a line break was folded to.
            let length = escape.unwrap_or(rest.len() - rest.trim_ascii_start().len());
            self.rewrite(
                &string[index..index + c.len_utf8()],
                offset.min(self.written.len() - 1)..offset + length,
            );
            offset += length;
            copy_start = offset;
        }
        self.copy(copy_start..offset);
    }
}

/// How much of `rest` is layout that comes before `c`.
fn gap_length(rest: &str, c: char, quote: Option<char>) -> usize {
    let mut content = rest;
    loop {
        let is_escaped_break = quote == Some('"') && (content.starts_with("\\\n") || content.starts_with("\\\r"));
        if is_escaped_break {
            content = content[1..].trim_ascii_start();
        } else if !c.is_ascii_whitespace() && content.starts_with(|c: char| c.is_ascii_whitespace()) {
            content = content.trim_ascii_start();
        } else {
            return rest.len() - content.len();
        }
    }
}

fn escape_length(rest: &str, quote: Option<char>) -> Option<usize> {
    let length = match (quote?, rest.as_bytes()) {
        ('\'', [b'\'', b'\'', ..]) => 2,
        ('"', [b'\\', b'x', ..]) => 4,
        ('"', [b'\\', b'u', ..]) => 6,
        ('"', [b'\\', b'U', ..]) => 10,
        ('"', [b'\\', ..]) => 2,
        _ => return None,
    };
    Some(rest.floor_char_boundary(length))
}
