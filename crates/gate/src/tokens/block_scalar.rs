//! Reads the lines under a `|` or a `>`.

use manifix_diagnostic::Span;
use manifix_yaml::outline::{Form, Line, Shape};

use super::syntax::indent_width;
use super::{TokenKind, Tokenizer};

const NO_BREAK_SPACE: char = '\u{a0}';

impl Tokenizer<'_> {
    /// Reads the scalar that `header`, such as `|2-`, opens, as the string that it stands for. A folded one is left
    /// unfolded. `opener_column` is that of its key or dash.
    pub(super) fn read_block_scalar(&mut self, header: Span, opener_column: Option<usize>) {
        let indicators = header.of(self.text);
        let indent_indicator = indicators.chars().find_map(|c| c.to_digit(10));
        let margin = match indent_indicator {
            Some(indent) => " ".repeat(opener_column.unwrap_or_default() + indent as usize),
            None => self.detect_margin(opener_column),
        };

        let mut content = String::new();
        let mut span = header;
        while let Some(line) = self.lines.get(self.next_line) {
            let Some(line_content) = without_margin(self.text, line, &margin) else {
                break;
            };
            content += &line_content;
            span.end = line.end;
            self.next_line += 1;
        }
        chomp(&mut content, indicators);
        let style = &indicators[..1];
        self.push(
            TokenKind::BlockScalar,
            format!("{style}{content}").into(),
            span,
            self.parent(),
        );

        // With `|2` the content is measured from its key. If that key is what was misplaced, the measure is wrong. So
        // the key's own indent is a token, which a fix that shifts the key does not keep.
        if indent_indicator.is_some() {
            let enclosing_column = self.open_blocks.iter().rev().nth(1).map_or(0, |block| block.column);
            let key_indent = opener_column.unwrap_or_default().saturating_sub(enclosing_column);
            self.push(TokenKind::BlockScalar, key_indent.to_string().into(), header, None);
        }
        self.mark_ambiguous_end(&content, opener_column);
    }

    /// The blanks that each line of the scalar starts with, as its first line sets them.
    fn detect_margin(&self, opener_column: Option<usize>) -> String {
        let first = self.lines[self.next_line..].iter().find(|line| !is_empty(line));
        let Some(first) = first.filter(|line| is_deeper(indent_width(line.indent), opener_column)) else {
            return " ".repeat(opener_column.unwrap_or_default() + 1);
        };
        // Blanks after the spaces are content, unless the line needs them to be deeper than its key.
        let spaces = first.indent.len() - first.indent.trim_start_matches(' ').len();
        if is_deeper(spaces, opener_column) {
            " ".repeat(spaces)
        } else {
            first.indent.to_owned()
        }
    }

    /// Adds a token for the line after the scalar if that may have been meant as part of it.
    fn mark_ambiguous_end(&mut self, content: &str, opener_column: Option<usize>) {
        let Some(&next) = self.lines.get(self.next_line).filter(|line| line.has_data()) else {
            return;
        };
        let is_file = self.parent().is_some_and(|key| self.tokens[key].text.contains('.'));
        let is_file_of_entries = is_file && content.lines().last().is_some_and(is_scalar_entry);
        // The position is part of the token's text, so that a fix that changes it does not keep the token.
        let position = if is_deeper(indent_width(next.indent), opener_column) {
            "between"
        } else if is_file_of_entries && is_scalar_entry(next.content) {
            "level"
        } else {
            return;
        };
        let text = format!("{position} {}", next.content);
        self.push(TokenKind::Ambiguous, text.into(), next.content_span(), None);
    }
}

fn is_deeper(column: usize, opener_column: Option<usize>) -> bool {
    opener_column.is_none_or(|opener| column > opener)
}

/// What `line` adds to the scalar, with its line feed. `None` if it is not part of the scalar.
fn without_margin(text: &str, line: &Line, margin: &str) -> Option<String> {
    let with_line_end = &text[line.start..line.end];
    let whole = with_line_end.trim_end_matches(['\r', '\n']);
    let mut rest = match whole.strip_prefix(margin) {
        Some(rest) => rest,
        None if is_empty(line) => "",
        None => return None,
    };
    let mut content = String::new();
    // A web page that made no-break spaces of the margin did the same to the rest of the indentation.
    if margin.contains(NO_BREAK_SPACE) {
        while let Some(after_space) = rest.strip_prefix(NO_BREAK_SPACE) {
            content.push(' ');
            rest = after_space;
        }
    }
    content += rest;
    if whole.len() < with_line_end.len() {
        content.push('\n');
    }
    Some(content)
}

/// Trims the final line feeds as the header says: `-` keeps none, `+` keeps all, and the default is to keep one.
fn chomp(content: &mut String, indicators: &str) {
    let end = content.trim_end_matches('\n').len();
    if indicators.contains('-') {
        content.truncate(end);
    } else if !indicators.contains('+') {
        content.truncate(if end == 0 { 0 } else { end + 1 });
    }
}

fn is_scalar_entry(line: &str) -> bool {
    let shape = Shape::read(line.trim_start());
    shape.key.is_some() && matches!(shape.form, Form::Plain | Form::Quoted)
}

/// Only spaces and tabs count, because any other blank character is content.
fn is_empty(line: &Line) -> bool {
    line.content.is_empty() && line.indent.is_ascii()
}
