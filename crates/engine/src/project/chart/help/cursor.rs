//! Finds the word of an action that the cursor is on.

use manifix_diagnostic::Span;
use manifix_helm::library;
use manifix_helm::template::syntax::{Action, Command, Name, Operand, Template, Term};

/// Typed at the cursor before the text is parsed, so that even `.Values.` ends in a word.
const MARKER: &str = "x";

pub(super) enum Word<'a> {
    /// `parents` are the fields between `term` and it.
    Field {
        term: &'a Term,
        parents: &'a [Name],
    },
    Variable,
    Function {
        starts_action: bool,
    },
    HelperName,
    /// A string after `index`, `get` or `hasKey`. `before` are the map and the keys before it.
    Key {
        before: &'a [Operand],
    },
}

/// A template as it would be with one more letter typed, and the string closed that the cursor is in.
pub(super) struct Typed {
    pub(super) template: Template,
    offset: usize,
    added_length: usize,
}

impl Typed {
    pub(super) fn at(text: &str, offset: usize) -> Option<Self> {
        let (before, after) = text.split_at_checked(offset)?;
        let line_in_action = before[before.rfind("{{")?..].rsplit('\n').next()?;
        let rest_of_action = after.lines().next().unwrap_or_default().split("}}").next()?;
        let has_odd_quotes = |text: &str| text.matches('"').count() % 2 == 1;
        let is_in_open_string = has_odd_quotes(line_in_action) && !has_odd_quotes(rest_of_action);
        let closing = if is_in_open_string { "\" " } else { "" };
        let typed = [before, MARKER, closing, after].concat();
        Some(Self {
            template: Template::of_file(None, typed.as_bytes(), library()),
            offset,
            added_length: MARKER.len() + closing.len(),
        })
    }

    /// Where a word that holds the cursor is in the text without the additions.
    pub(super) fn original(&self, word: Span) -> Span {
        Span::new(word.start, word.end.saturating_sub(self.added_length).max(self.offset))
    }
}

/// Whether what is typed at `offset` becomes part of an action, closed or not.
pub(super) fn is_in_action(text: &str, offset: usize) -> bool {
    Typed::at(text, offset).is_some_and(|typed| typed.template.action_at(offset).is_some())
}

/// The word that holds the byte at `offset`. The span of a string is without its quotes.
pub(super) fn word_at<'a>(action: Action<'a>, offset: usize) -> Option<(Span, Word<'a>)> {
    let holds_cursor = |span: Span| span.range().contains(&offset);
    if let Some(name) = action.name.filter(|name| holds_cursor(name.span)) {
        return Some((inside_quotes(name.span)?, Word::HelperName));
    }
    let pipeline = action.pipeline?;
    for command in pipeline.all_commands() {
        for (position, operand) in command.operands.iter().enumerate() {
            if let Some(index) = operand.fields.iter().position(|field| holds_cursor(field.span)) {
                let word = Word::Field {
                    term: &operand.term,
                    parents: &operand.fields[..index],
                };
                return Some((operand.fields[index].span, word));
            }
            match &operand.term {
                Term::Variable(name) if holds_cursor(name.span) => return Some((name.span, Word::Variable)),
                Term::Function(_) | Term::UnknownFunction(_) if holds_cursor(operand.span) => {
                    let name_end = operand
                        .fields
                        .first()
                        .map_or(operand.span.end, |first| first.span.start - 1);
                    let starts_action = action.keyword.is_none() && operand.span.start == pipeline.span.start;
                    return Some((
                        Span::new(operand.span.start, name_end),
                        Word::Function { starts_action },
                    ));
                }
                Term::Constant(value) if holds_cursor(operand.span) && value.as_text().is_some() => {
                    return Some((inside_quotes(operand.span)?, string_word(command, position)?));
                }
                _ => {}
            }
        }
    }
    None
}

fn string_word(command: &Command, position: usize) -> Option<Word<'_>> {
    match (command.function()?, position) {
        ("include", 1) => Some(Word::HelperName),
        ("index", 2..) | ("get" | "hasKey", 2) => Some(Word::Key {
            before: &command.operands[1..position],
        }),
        _ => None,
    }
}

fn inside_quotes(string: Span) -> Option<Span> {
    (string.len() >= 2).then(|| Span::new(string.start + 1, string.end - 1))
}
