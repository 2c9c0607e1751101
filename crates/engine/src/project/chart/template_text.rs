//! A template as it is written, with the lines that these values switch off.

use manifix_diagnostic::{Edit, Patch, Span};

use super::source_line::SourceLine;
use crate::actions::{self, Action};

pub(super) struct TemplateText {
    text: String,
    actions: Vec<ActionLayout>,
}

/// What one action does to the lines around it.
struct ActionLayout {
    span: Span,
    keyword: String,
    /// The index of the action that opens the branch in force after this one.
    branch: Option<usize>,
    prints: bool,
    /// Whether it calls `indent` or `nindent`.
    indents: bool,
    /// Whether that is `indent`, which starts no line of its own.
    indents_in_line: bool,
    /// The number that the call is given, unless that is worked out.
    width: Option<(Span, usize)>,
}

/// Whole lines, from `first` to `last`.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub(super) first: SourceLine<'a>,
    pub(super) last: SourceLine<'a>,
}

impl Lines<'_> {
    /// Without the last line break.
    pub(super) fn span(self) -> Span {
        Span::new(self.first.start, self.last.end)
    }
}

impl TemplateText {
    pub(super) fn new(text: &str) -> Self {
        let mut open = Vec::new();
        let mut layouts = Vec::new();
        for (index, action) in actions::read(text).iter().enumerate() {
            if matches!(action.keyword(), "else" | "end") {
                open.pop();
            }
            if matches!(action.keyword(), "if" | "else" | "with" | "range" | "define" | "block") {
                open.push(index);
            }
            layouts.push(ActionLayout {
                span: action.span,
                keyword: action.keyword().to_owned(),
                branch: open.last().copied(),
                prints: action.prints(),
                indents: action.indents(),
                indents_in_line: action.has_word("indent"),
                width: width_of(action),
            });
        }
        Self {
            text: text.to_owned(),
            actions: layouts,
        }
    }

    /// Whether the text at both offsets is printed under the same conditions, whatever the values.
    pub(super) fn is_same_branch(&self, one: usize, other: usize) -> bool {
        let branch_at = |offset| {
            let earlier = self.actions.partition_point(|action| action.span.start < offset);
            self.actions[earlier.checked_sub(1)?].branch
        };
        branch_at(one) == branch_at(other)
    }

    pub(super) fn has_actions(&self, lines: Lines) -> bool {
        !self.actions_in(lines.span()).is_empty()
    }

    fn actions_in(&self, span: Span) -> &[ActionLayout] {
        let start = self.actions.partition_point(|action| action.span.end <= span.start);
        let end = self.actions.partition_point(|action| action.span.start < span.end);
        &self.actions[start..end.max(start)]
    }

    /// The field that starts on `key`, with its comments and the conditions that hold nothing else.
    /// `None` if a block is only partly in it.
    pub(super) fn field<'a>(&self, key: SourceLine<'a>) -> Option<Lines<'a>> {
        let mut last = key;
        for line in key.below().filter(|&line| self.has_data(line)) {
            if !self.is_under(line, key) {
                break;
            }
            last = line;
        }
        while !self.is_same_branch(key.start, last.end) {
            last = last.next().filter(|&line| !self.has_data(line))?;
        }

        let first = first_comment_above(key);
        let mut field = Lines { first, last };
        while let Some(wider) = self.condition_around(field) {
            field = wider;
        }
        Some(field)
    }

    fn condition_around<'a>(&self, lines: Lines<'a>) -> Option<Lines<'a>> {
        let keyword = |line: SourceLine| match self.actions_in(line.content_span()) {
            [only] if only.span == line.content_span() => only.keyword.as_str(),
            _ => "",
        };
        let first = lines.first.previous()?;
        let last = lines.last.next()?;
        let is_condition = matches!(keyword(first), "if" | "with") && keyword(last) == "end";
        is_condition.then_some(Lines { first, last })
    }

    /// Whether `line` may print more than white space or a comment.
    fn has_data(&self, line: SourceLine) -> bool {
        let content = line.content_span();
        if content.is_empty() || line.content().starts_with('#') {
            return false;
        }
        let actions = self.actions_in(content);
        let starts_with_action = actions.first().is_some_and(|first| first.span.start <= content.start);
        let ends_with_action = actions.last().is_some_and(|last| last.span.end >= content.end);
        !starts_with_action || !ends_with_action || actions.iter().any(|action| action.prints)
    }

    fn is_under(&self, line: SourceLine, key: SourceLine) -> bool {
        if line.is_literal() {
            let is_item = line.content().starts_with("- ");
            return line.indent() > key.indent() || (is_item && line.indent() == key.indent());
        }
        let width = self
            .actions_in(line.content_span())
            .iter()
            .find_map(|action| action.width);
        width.map_or(line.indent(), |(_, width)| width) > key.indent()
    }

    /// The text of `lines` that prints `by` columns further right. `None` if a width is worked out, or too small.
    pub(super) fn shifted(&self, lines: Lines, by: isize) -> Option<String> {
        let whole = lines.span();
        let mut edits = Vec::new();
        let mut replace = |span: Span, text: String| {
            let span_in_lines = Span::new(span.start - whole.start, span.end - whole.start);
            edits.push(Edit::replace(span_in_lines, text));
        };
        let all = std::iter::once(lines.first).chain(lines.first.below());
        for line in all.take_while(|line| line.start <= lines.last.start) {
            // The spaces before an `indent` are printed too, so only its width changes.
            let first_action = self.actions_in(line.content_span()).first();
            let indents_itself = !line.is_literal() && first_action.is_some_and(|action| action.indents_in_line);
            if !line.content().is_empty() && !indents_itself {
                let spaces = " ".repeat(line.indent().saturating_add_signed(by));
                replace(Span::new(line.start, line.start + line.indent()), spaces);
            }
        }
        for action in self.actions_in(whole).iter().filter(|action| action.indents) {
            let (span, width) = action.width.filter(|&(span, _)| whole.contains(span))?;
            replace(span, width.checked_add_signed(by)?.to_string());
        }
        edits.sort_by_key(|edit| edit.span);
        Some(Patch::of(&edits).apply(whole.of(&self.text)))
    }
}

/// The first of the comments that stand right above `line`, or else `line` itself.
pub(super) fn first_comment_above(line: SourceLine) -> SourceLine {
    let is_its_comment = |above: &SourceLine| above.content().starts_with('#') && above.indent() == line.indent();
    line.above().take_while(is_its_comment).last().unwrap_or(line)
}

/// The number that the last `indent` or `nindent` of `action` is given.
fn width_of(action: &Action) -> Option<(Span, usize)> {
    let mut pairs = action.tokens.windows(2);
    let number = pairs.rfind(|pair| matches!(pair[0].word(), Some("indent" | "nindent")))?[1];
    Some((number.span(), number.word()?.parse().ok()?))
}
