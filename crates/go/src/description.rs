//! Turns a doc comment into the description of a type or a field, as controller-gen does.

use manifix_diagnostic::Span;

use crate::comments::marker_text;

/// Leaves out markers, directives, `TODO` lines, and everything from a `---` line on.
pub(crate) fn from_doc(text: &str, doc: &[Span]) -> String {
    let mut comments: Vec<&str> = doc.iter().map(|span| span.of(text)).collect();
    comments.retain(|comment| marker_text(comment).is_none());
    let has_block_comment = comments.iter().any(|comment| comment.starts_with("/*"));

    let mut description = Vec::new();
    let mut is_in_code_fence = false;
    for mut line in comment_lines(&comments) {
        if has_block_comment {
            line = line.trim();
        }
        if line.starts_with("```") || line.starts_with("~~~") {
            is_in_code_fence = !is_in_code_fence;
        }
        if !is_in_code_fence && line.starts_with("---") {
            break;
        }
        if is_in_code_fence || !line.starts_with("TODO") {
            description.push(line);
        }
    }
    description.join("\n")
}

/// As Go's `CommentGroup.Text`: no blank line comes first or last, or after another.
fn comment_lines<'a>(comments: &[&'a str]) -> Vec<&'a str> {
    let mut lines: Vec<&str> = Vec::new();
    for content in comments.iter().filter_map(|comment| content(comment)) {
        for line in content.split('\n') {
            let line = line.trim_end_matches([' ', '\t', '\r']);
            let follows_text = lines.last().is_some_and(|previous| !previous.is_empty());
            if !line.is_empty() || follows_text {
                lines.push(line);
            }
        }
    }
    lines.pop_if(|last| last.is_empty());
    lines
}

/// A comment without its delimiters. `None` for a directive.
fn content(comment: &str) -> Option<&str> {
    let Some(line) = comment.strip_prefix("//") else {
        return Some(&comment["/*".len()..comment.len() - "*/".len()]);
    };
    if is_directive(line) {
        return None;
    }
    Some(line.strip_prefix(' ').unwrap_or(line))
}

/// Whether the text after a comment's slashes is meant for a tool, as `go:generate` and `nolint:lll` are.
fn is_directive(text: &str) -> bool {
    if ["line ", "extern ", "export "]
        .iter()
        .any(|word| text.starts_with(word))
    {
        return true;
    }
    let Some((tool, instruction)) = text.split_once(':') else {
        return false;
    };
    let is_name_char = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    !tool.is_empty() && tool.chars().all(is_name_char) && instruction.starts_with(is_name_char)
}
