//! What stands between two declarations or fields.

#[derive(Default)]
pub(super) struct Gap {
    /// The comments on the line of what comes before.
    pub(super) trailing: Option<String>,
    /// Comments, and an empty line for each run of blank ones.
    pub(super) lines: Vec<String>,
    /// How many of `lines` come before a package clause, or anything else that is not a comment.
    pub(super) heading: Option<usize>,
}

impl Gap {
    /// Keeps only the comments. `follows` says whether something ends just before the text.
    pub(super) fn read(text: &str, follows: bool) -> Self {
        let mut gap = Self::default();
        let mut line_breaks = usize::from(!follows);
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let length = match rest.get(..2) {
                Some("//") => rest.find('\n'),
                Some("/*") => rest[2..].find("*/").map(|end| end + 4),
                _ => {
                    line_breaks += usize::from(first == '\n');
                    if first.is_alphabetic() {
                        gap.heading.get_or_insert(gap.lines.len());
                    }
                    rest = &rest[first.len_utf8()..];
                    continue;
                }
            };
            let (comment, after) = rest.split_at(length.unwrap_or(rest.len()));
            gap.add(comment, line_breaks);
            (rest, line_breaks) = (after, 0);
        }
        gap.lines.extend((line_breaks > 1).then(String::new));
        gap
    }

    fn add(&mut self, comment: &str, line_breaks: usize) {
        // Go allows a byte order mark only at the start of a file, and no NUL.
        let comment = comment
            .lines()
            .map(|line| line.trim_end().replace(['\u{feff}', '\0', '\r'], " "));
        let comment = Vec::from_iter(comment).join("\n");
        if line_breaks == 0 && self.lines.is_empty() {
            self.trailing = Some(
                self.trailing
                    .take()
                    .map_or(comment.clone(), |before| format!("{before} {comment}")),
            );
        } else {
            self.lines
                .extend((line_breaks > 1).then(String::new).into_iter().chain([comment]));
        }
    }
}
