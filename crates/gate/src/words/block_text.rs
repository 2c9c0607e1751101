//! The lines under a `|` or a `>`.

use manifix_diagnostic::Span;
use manifix_yaml::outline::{Form, Line, Shape};

use super::{Reader, Role, width};

const NO_BREAK_SPACE: char = '\u{a0}';

impl Reader<'_> {
    /// Reads the block that `header` opens, as the string that it stands for. A folded one is left unfolded.
    pub(super) fn block_text(&mut self, header: Span, owner_column: Option<usize>) {
        let indicators = header.of(self.text);
        let is_deeper = |line: &Line| owner_column.is_none_or(|owner| width(line.indent) > owner);
        let first = self.lines[self.next_line..].iter().find(|line| !is_empty(line));
        let stated_depth = indicators.chars().find_map(|c| c.to_digit(10));
        let margin = match (stated_depth, first.filter(|line| is_deeper(line))) {
            (Some(depth), _) => " ".repeat(owner_column.unwrap_or_default() + depth as usize),
            (None, Some(line)) => margin_of(line, owner_column).to_owned(),
            (None, None) => " ".repeat(owner_column.unwrap_or_default() + 1),
        };

        let mut content = String::new();
        let mut span = header;
        while let Some(line) = self.lines.get(self.next_line) {
            let whole = &self.text[line.start..line.end];
            let bare = whole.trim_end_matches(['\r', '\n']);
            let Some(own) = bare.strip_prefix(&margin).or(is_empty(line).then_some("")) else {
                break;
            };
            // A web page that made no-break spaces of the margin did the same to the rest of the indentation.
            let inner = own.trim_start_matches(|c| c == NO_BREAK_SPACE && margin.contains(NO_BREAK_SPACE));
            content += &" ".repeat((own.len() - inner.len()) / NO_BREAK_SPACE.len_utf8());
            content += inner;
            content += if bare.len() < whole.len() { "\n" } else { "" };
            span.end = line.end;
            self.next_line += 1;
        }
        let last_text = content.trim_end_matches('\n').len();
        if indicators.contains('-') {
            content.truncate(last_text);
        } else if !indicators.contains('+') {
            content.truncate(if last_text == 0 { 0 } else { last_text + 1 });
        }
        self.push_text(
            Role::BlockText,
            format!("{}{content}", &indicators[..1]).into(),
            span,
            self.parent(),
        );

        // With `|2` the text is measured from its key. If that key is what has slipped, the measure is wrong.
        if stated_depth.is_some() {
            let enclosing = self.open.iter().rev().nth(1).map_or(0, |block| block.column);
            let key_depth = owner_column.unwrap_or_default().saturating_sub(enclosing);
            self.push_text(Role::BlockText, key_depth.to_string().into(), header, None);
        }
        // A line between the key's column and the text's may be either's. So may an entry right after a file of entries.
        let next = self.lines.get(self.next_line).filter(|line| line.has_data()).copied();
        let is_file = self.parent().is_some_and(|key| self.words[key].text.contains('.'));
        let ends_in_entry = is_file && content.lines().last().is_some_and(is_short_entry);
        if let Some(next) = next.filter(|next| is_deeper(next) || (ends_in_entry && is_short_entry(next.content))) {
            let place = if is_deeper(&next) { "between" } else { "level" };
            self.push_text(
                Role::Unclear,
                format!("{place} {}", next.content).into(),
                next.content_span(),
                None,
            );
        }
    }
}

fn is_short_entry(line: &str) -> bool {
    let shape = Shape::read(line.trim_start());
    shape.key.is_some() && matches!(shape.form, Form::Plain | Form::Quoted)
}

/// Only spaces and tabs count, because any other blank character is text.
fn is_empty(line: &Line) -> bool {
    line.content.is_empty() && line.indent.is_ascii()
}

/// The spaces that the first line starts with or, if it is indented with other blanks, all of those.
fn margin_of<'a>(first: &Line<'a>, owner_column: Option<usize>) -> &'a str {
    let spaces = first.indent.len() - first.indent.trim_start_matches(' ').len();
    if owner_column.is_none_or(|owner| spaces > owner) {
        &first.indent[..spaces]
    } else {
        first.indent
    }
}
