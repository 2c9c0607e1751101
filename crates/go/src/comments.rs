//! Groups comments as Go's parser does.

use manifix_diagnostic::Span;

use crate::lexer::Lexed;

/// The comments between two tokens.
pub(crate) struct Trivia {
    pub(crate) previous_token: Option<Span>,
    /// The offset of the token that follows, or the length of the text.
    pub(crate) next_token: usize,
    /// Runs of comments with no blank line in them. There is at least one.
    pub(crate) groups: Vec<Vec<Span>>,
    /// Whether the first group starts on the line of the previous token.
    pub(crate) has_trailing: bool,
    /// Whether the last group is a doc comment: it trails no token, and ends on the line above the next one.
    pub(crate) has_doc: bool,
}

impl Trivia {
    /// `comments` must not be empty.
    fn new(text: &str, previous_token: Option<Span>, comments: &[Span], next_token: usize) -> Self {
        let line_breaks = |start: usize, end: usize| text[start..end].bytes().filter(|&byte| byte == b'\n').count();
        let has_trailing = previous_token.is_some_and(|token| line_breaks(token.end, comments[0].start) == 0);

        let mut groups = Vec::new();
        let mut group = vec![comments[0]];
        let mut previous_end = comments[0].end;
        for &comment in &comments[1..] {
            // A trailing group ends with its line. Any other ends at a blank line.
            let is_trailing_group = has_trailing && groups.is_empty();
            let allowed_line_breaks = if is_trailing_group { 0 } else { 1 };
            if line_breaks(previous_end, comment.start) > allowed_line_breaks {
                groups.push(std::mem::take(&mut group));
            }
            group.push(comment);
            previous_end = comment.end;
        }
        let is_last_group_trailing = has_trailing && groups.is_empty();
        groups.push(group);

        Self {
            previous_token,
            next_token,
            groups,
            has_trailing,
            has_doc: !is_last_group_trailing && line_breaks(previous_end, next_token) == 1,
        }
    }

    /// The doc comment of the next token.
    pub(crate) fn doc(&self) -> Option<&[Span]> {
        if !self.has_doc {
            return None;
        }
        self.groups.last().map(Vec::as_slice)
    }
}

/// One for each token that has comments before it, and one for any comments at the end of the text.
pub(crate) fn group(text: &str, lexed: &Lexed) -> Vec<Trivia> {
    // The tokens that the lexer supplies are empty, and do not separate comments.
    let written_tokens = lexed
        .tokens
        .iter()
        .map(|token| token.span)
        .filter(|span| !span.is_empty());
    let end_of_text = Span::empty_at(text.len());

    let mut all = Vec::new();
    let mut remaining = lexed.comments.as_slice();
    let mut previous_token = None;
    for token in written_tokens.chain([end_of_text]) {
        let count = remaining
            .iter()
            .take_while(|comment| comment.start < token.start)
            .count();
        if count > 0 {
            all.push(Trivia::new(text, previous_token, &remaining[..count], token.start));
            remaining = &remaining[count..];
        }
        previous_token = Some(token);
    }
    all
}

/// The text of a marker comment, from its `+` on. `None` for any other comment.
pub(crate) fn marker_text(comment: &str) -> Option<&str> {
    let text = comment.strip_prefix("//")?.trim();
    text.starts_with('+').then_some(text)
}
