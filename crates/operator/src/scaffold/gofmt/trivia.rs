//! Reads the comments and blank lines between two declarations or two fields.

#[derive(Default)]
pub(super) struct Trivia {
    /// The comments on the line of the code before, joined by spaces.
    pub(super) trailing: Option<String>,
    /// The other comments, and one empty line for each run of blank lines.
    pub(super) lines: Vec<String>,
    /// How many of `lines` come before the first word outside a comment, such as `package`. `None` without such a word.
    pub(super) lines_before_first_word: Option<usize>,
}

impl Trivia {
    /// Reads a text that starts right after some code.
    pub(super) fn after_code(text: &str) -> Self {
        Self::read(text, 0)
    }

    /// Reads the start of a file, where no comment can trail code.
    pub(super) fn at_file_start(text: &str) -> Self {
        Self::read(text, 1)
    }

    /// `line_breaks` counts those since the last comment, or since the code before the text.
    fn read(text: &str, mut line_breaks: usize) -> Self {
        let mut trivia = Self::default();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            if let Some(comment) = leading_comment(rest) {
                trivia.add_comment(comment, line_breaks);
                line_breaks = 0;
                rest = &rest[comment.len()..];
                continue;
            }
            if first == '\n' {
                line_breaks += 1;
            }
            if first.is_alphabetic() && trivia.lines_before_first_word.is_none() {
                trivia.lines_before_first_word = Some(trivia.lines.len());
            }
            rest = &rest[first.len_utf8()..];
        }
        if line_breaks > 1 {
            trivia.lines.push(String::new());
        }
        trivia
    }

    fn add_comment(&mut self, comment: &str, line_breaks_before: usize) {
        let comment = sanitize(comment);
        if line_breaks_before == 0 && self.lines.is_empty() {
            match &mut self.trailing {
                Some(trailing) => trailing.extend([" ", &comment]),
                None => self.trailing = Some(comment),
            }
            return;
        }
        if line_breaks_before > 1 {
            self.lines.push(String::new());
        }
        self.lines.push(comment);
    }
}

/// The comment that `text` starts with, if it starts with one.
fn leading_comment(text: &str) -> Option<&str> {
    let end = match text.get(..2)? {
        "//" => text.find('\n'),
        "/*" => text[2..].find("*/").map(|length| length + "/**/".len()),
        _ => return None,
    };
    Some(&text[..end.unwrap_or(text.len())])
}

/// Trims the end of each line, and replaces what Go refuses even in a comment: NUL, and a byte order mark.
fn sanitize(comment: &str) -> String {
    let lines: Vec<String> = comment
        .lines()
        .map(|line| line.trim_end().replace(['\u{feff}', '\0', '\r'], " "))
        .collect();
    lines.join("\n")
}
