//! The actions that printed a document, each with the stretches of it that it printed.

use manifix_diagnostic::{Edit, FileId, FileSpan, Place, Span};
use manifix_helm::template::syntax::{Action, Command};
use manifix_yaml::outline::{Form, Line, Shape};
use rustc_hash::FxHashMap;

use super::super::candidate::replace;
use crate::project::chart::document::{DocumentView, printers};
use crate::project::chart::draft::Draft;
use crate::project::chart::source_line::SourceLine;

pub(super) struct Print<'a> {
    pub(super) place: FileSpan,
    pub(super) action: Action<'a>,
    pub(super) line: SourceLine<'a>,
    /// In a values file, the indentation of the block of text that it is in, which is not printed.
    pub(super) margin: usize,
    pub(super) indent: Option<Indent<'a>>,
    /// One for each time that it ran. Never empty.
    pub(super) stretches: Vec<Span>,
    /// The spaces that the actions around it add to each of its lines.
    pub(super) outer_padding: usize,
    /// The outermost action, if this one is in a helper.
    pub(super) caller: Option<FileSpan>,
    /// Whether it prints the very start of what a helper gives, so that the caller decides what stands before it.
    pub(super) opens_helper: bool,
}

/// A call of `indent` or `nindent`.
#[derive(Clone, Copy)]
pub(super) struct Indent<'a> {
    pub(super) command: &'a Command,
    pub(super) function: &'static str,
    /// `None` if it is worked out.
    pub(super) width: Option<usize>,
}

/// Wider than this, a number is not taken for an indentation.
const MAX_WIDTH: usize = 200;

impl<'a> Indent<'a> {
    fn of(action: Action<'a>) -> Option<Self> {
        action.pipeline?.all_commands().into_iter().rev().find_map(|command| {
            let function = ["indent", "nindent"]
                .into_iter()
                .find(|&name| command.function() == Some(name))?;
            let number = command.arguments().first().and_then(|width| width.constant()?.as_int());
            let width = number.and_then(|number| usize::try_from(number).ok());
            Some(Self {
                command,
                function,
                width: width.filter(|&width| width <= MAX_WIDTH),
            })
        })
    }

    pub(super) fn breaks_line(self) -> bool {
        self.function == "nindent"
    }
}

pub(super) fn all_in<'a>(draft: &'a Draft, document: DocumentView<'a>) -> Vec<Print<'a>> {
    let mut actions_by_file: FxHashMap<FileId, Vec<Action>> = FxHashMap::default();
    let mut positions: FxHashMap<FileSpan, usize> = FxHashMap::default();
    let mut prints: Vec<Print> = Vec::new();
    for piece in document.pieces_in(document.whole()) {
        let span = document.span_of(piece);
        let mut outer_padding = 0;
        let mut caller = None;
        let mut start_of_helper = None;
        for place in printers(piece).into_iter().rev() {
            let of_template = document.rendering.syntax(place.file);
            let Some(syntax) = of_template.or_else(|| draft.values_syntax(place.file)) else {
                continue;
            };
            let actions = actions_by_file.entry(place.file).or_insert_with(|| syntax.actions());
            let Ok(index) = actions.binary_search_by_key(&place.start, |action| action.tag.span.start) else {
                continue;
            };
            let position = *positions.entry(place).or_insert(prints.len());
            if position == prints.len() {
                let before = start_of_helper.and_then(|start| document.text.get(start..span.start));
                let line = SourceLine::at(draft.text(place.file), place.start);
                prints.push(Print {
                    place,
                    action: actions[index],
                    line,
                    margin: if of_template.is_some() {
                        0
                    } else {
                        margin_of_block(line)
                    },
                    indent: Indent::of(actions[index]),
                    stretches: Vec::new(),
                    outer_padding,
                    caller,
                    opens_helper: before.is_some_and(|before| before.trim().is_empty()),
                });
            }
            let print = &mut prints[position];
            print.add(document.text, span);
            outer_padding += print.indent.and_then(|indent| indent.width).unwrap_or_default();
            caller.get_or_insert(place);
            start_of_helper = print.stretches.last().map(|stretch| stretch.start);
        }
    }
    // A piece may end inside a character, if a function has cut it there.
    prints.retain(|print| {
        print
            .stretches
            .iter()
            .all(|stretch| document.text.get(stretch.range()).is_some())
    });
    prints
}

fn margin_of_block(line: SourceLine) -> usize {
    let opening = line
        .above()
        .find(|above| Shape::read(above.content()).form == Form::BlockScalar && above.indent() < line.indent());
    opening.and_then(SourceLine::next).map_or(0, SourceLine::indent)
}

impl Print<'_> {
    fn add(&mut self, text: &str, span: Span) {
        // An outer `indent` pads the lines of this action, and those spaces are not its own.
        let goes_on = |last: &Span| {
            let gap = &text.as_bytes()[last.end.min(span.start)..span.start];
            let ends_line = text.as_bytes()[..last.end].ends_with(b"\n");
            gap.is_empty() || (ends_line && gap.len() <= self.outer_padding && gap.trim_ascii().is_empty())
        };
        match self.stretches.last().copied().filter(goes_on) {
            Some(last) => *self.stretches.last_mut().expect("there is a last one") = last.cover(span),
            None => self.stretches.push(span),
        }
    }

    pub(super) fn touches(&self, line: Line) -> bool {
        let content = line.content_span();
        let mut stretches = self.stretches.iter();
        stretches.any(|stretch| stretch.start < content.end && content.start < stretch.end)
    }

    /// Its column, if only indentation stands before it.
    pub(super) fn column(&self) -> Option<usize> {
        self.line
            .starts_at(self.place.start)
            .then(|| self.line.indent().saturating_sub(self.margin))
    }

    pub(super) fn replace(&self, span: Span, text: impl Into<String>) -> Edit<FileSpan> {
        replace(self.place.with_span(span), text)
    }

    pub(super) fn insert(&self, offset: usize, text: impl Into<String>) -> Edit<FileSpan> {
        self.replace(Span::empty_at(offset), text)
    }

    /// Makes `{{-` of its `{{`.
    pub(super) fn trim_left(&self, draft: &Draft) -> Edit<FileSpan> {
        let has_space = draft.text_at(self.place).starts_with("{{ ");
        self.insert(self.place.start + "{{".len(), if has_space { "-" } else { "- " })
    }

    /// Where each of its lines starts in `text`, but for the first of each stretch.
    pub(super) fn later_lines<'t>(&'t self, text: &'t str) -> impl Iterator<Item = usize> + 't {
        self.stretches.iter().flat_map(|stretch| {
            let line_breaks = stretch.of(text).match_indices('\n');
            line_breaks.map(|(offset, _)| stretch.start + offset + 1)
        })
    }
}
