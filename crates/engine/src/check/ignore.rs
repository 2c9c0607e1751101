//! Comments that silence a rule, as in `# manifix: ignore unknown-field, wrong-type`.

use manifix_diagnostic::{FileDiagnostic, Span};

const DIRECTIVE: &str = "manifix: ignore ";

struct Ignore<'a> {
    /// The comment's own line, and the next.
    lines: Span,
    /// The rest of the comment: the codes, and perhaps a reason.
    words: &'a str,
}

/// Drops each of the `diagnostics` of a file that a comment in its `text` silences.
pub(super) fn drop_ignored(text: &str, diagnostics: &mut Vec<FileDiagnostic>) {
    if diagnostics.is_empty() || !text.contains(DIRECTIVE) {
        return;
    }
    let ignores = find(text);
    diagnostics.retain(|diagnostic| {
        let start = diagnostic.span.start;
        let next = ignores.partition_point(|ignore| ignore.lines.start <= start);
        // Only the comments on its own line and on the one above can reach it.
        let mut nearest = ignores[..next].iter().rev().take(2);
        !nearest.any(|ignore| start < ignore.lines.end && ignore.names(diagnostic.code.as_str()))
    });
}

fn find(text: &str) -> Vec<Ignore<'_>> {
    let mut ignores = Vec::new();
    let mut start = 0;
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let end = start + line.len();
        if let Some((before, words)) = line.split_once(DIRECTIVE) {
            let before = before.trim_end();
            if before.ends_with('#') || before.ends_with("//") {
                let next_length = lines.peek().map_or(0, |next| next.len());
                ignores.push(Ignore {
                    lines: Span::new(start, end + next_length),
                    words,
                });
            }
        }
        start = end;
    }
    ignores
}

impl Ignore<'_> {
    fn names(&self, code: &str) -> bool {
        self.words
            .split(|c: char| c.is_whitespace() || c == ',')
            .any(|word| word == code)
    }
}
