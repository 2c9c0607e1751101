//! Groups comments as Go's parser does, and words descriptions from them as controller-gen does.

use manifix_diagnostic::Span;

use crate::lexer::Lexed;

/// The comments between two tokens.
pub(crate) struct Gap {
    pub(crate) previous_token: Option<Span>,
    /// The offset of the token that follows, or the length of the text.
    pub(crate) next_token: usize,
    /// Runs of comments with no blank line in them.
    pub(crate) groups: Vec<Vec<Span>>,
    /// Whether the first group is on the line of the previous token.
    pub(crate) has_trailing: bool,
    /// Whether the last group ends on the line above the next token.
    pub(crate) has_doc: bool,
}

impl Gap {
    pub(crate) fn doc(&self) -> Option<&[Span]> {
        self.groups.last().filter(|_| self.has_doc).map(Vec::as_slice)
    }
}

pub(crate) fn gaps(text: &str, lexed: &Lexed) -> Vec<Gap> {
    let breaks = |from: usize, to: usize| text[from..to].bytes().filter(|&byte| byte == b'\n').count();
    let tokens = lexed
        .tokens
        .iter()
        .filter(|token| !token.span.is_empty())
        .map(|token| token.span);
    let mut comments = lexed.comments.iter().copied().peekable();
    let mut gaps = Vec::new();
    let mut previous_token: Option<Span> = None;
    for token in tokens.chain([Span::empty_at(text.len())]) {
        let mut gap = Gap {
            previous_token,
            next_token: token.start,
            groups: Vec::new(),
            has_trailing: false,
            has_doc: false,
        };
        let mut end = previous_token.map_or(0, |span| span.end);
        while let Some(comment) = comments.next_if(|comment| comment.start < token.start) {
            let distance = breaks(end, comment.start);
            let is_in_trailing = gap.has_trailing && gap.groups.len() == 1;
            match gap.groups.last_mut() {
                Some(group) if distance <= usize::from(!is_in_trailing) => group.push(comment),
                Some(_) => gap.groups.push(vec![comment]),
                None => {
                    gap.has_trailing = distance == 0 && previous_token.is_some();
                    gap.groups.push(vec![comment]);
                }
            }
            end = comment.end;
        }
        if !gap.groups.is_empty() {
            gap.has_doc = gap.groups.len() > usize::from(gap.has_trailing) && breaks(end, token.start) == 1;
            gaps.push(gap);
        }
        previous_token = Some(token);
    }
    gaps
}

/// The text of a marker comment, from its `+` on.
pub(crate) fn marker_text(comment: &str) -> Option<&str> {
    comment
        .strip_prefix("//")
        .map(str::trim)
        .filter(|text| text.starts_with('+'))
}

pub(crate) fn description(text: &str, doc: &[Span]) -> String {
    let comments = || {
        doc.iter()
            .map(|span| span.of(text))
            .filter(|comment| marker_text(comment).is_none())
    };
    let mut lines: Vec<_> = comments()
        .filter_map(content)
        .flat_map(|content| content.split('\n'))
        .map(|line| line.trim_end_matches([' ', '\t', '\r']))
        .skip_while(|line| line.is_empty())
        .collect();
    lines.dedup_by(|line, above| line.is_empty() && above.is_empty());
    lines.pop_if(|line| line.is_empty());

    let has_block = comments().any(|comment| comment.starts_with("/*"));
    let mut is_fenced = false;
    let mut kept = Vec::new();
    for line in lines {
        let line = if has_block { line.trim() } else { line };
        is_fenced ^= line.starts_with("```") || line.starts_with("~~~");
        if !is_fenced && line.starts_with("---") {
            break;
        }
        if is_fenced || !line.starts_with("TODO") {
            kept.push(line);
        }
    }
    kept.join("\n")
}

/// What a comment says, unless it is a directive such as `//go:generate` or `//nolint:lll`.
fn content(comment: &str) -> Option<&str> {
    let Some(line) = comment.strip_prefix("//") else {
        return Some(&comment[2..comment.len() - 2]);
    };
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_directive = ["line ", "extern ", "export "]
        .iter()
        .any(|word| line.starts_with(word))
        || line
            .split_once(':')
            .is_some_and(|(tool, rest)| !tool.is_empty() && tool.chars().all(is_plain) && rest.starts_with(is_plain));
    (!is_directive).then(|| line.strip_prefix(' ').unwrap_or(line))
}
