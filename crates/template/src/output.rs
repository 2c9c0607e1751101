//! What a template printed, and where each piece of it comes from.

use std::fmt;
use std::sync::Arc;

use manifix_diagnostic::{FileSpan, SourceMap, Span};

use crate::text::{Mark, Run};
use crate::{Misprint, Origin, Role, Step, Text, Trail, utf8};

/// A text with the origin of every byte. A clone shares its content.
#[derive(Clone)]
pub struct Output {
    text: Arc<str>,
    runs: Arc<[Run]>,
    trail: Arc<Trail>,
    fallback: FileSpan,
}

/// A stretch of an [`Output`] with one source and one history.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// Where it is in the output.
    pub span: Span,
    mark: Mark,
    output: &'a Output,
}

/// Where a [`Piece`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The very bytes at `span`. `whole` is the key, scalar or constant that they are in, with its quotes.
    Copied {
        role: Role,
        span: FileSpan,
        whole: FileSpan,
    },
    /// What is written at `whole`, but in other bytes: an escape, a number in another form, the quotes that it needs.
    Rewritten { role: Role, whole: FileSpan },
    /// Text that is written, but in no file: in an archive, or on the command line.
    Unfiled { role: Role },
    /// The spaces of an `indent` or `nindent`, or the line break that the latter starts with. `call` is the command.
    Padding { call: Option<FileSpan> },
    /// Made by the command at `call`, or without one by the action that printed it.
    Computed { call: Option<FileSpan> },
}

impl Output {
    /// `fallback` is the place of what has neither a source nor a step in any file.
    pub fn new(text: &Text, trail: Arc<Trail>, fallback: FileSpan) -> Self {
        let mut runs: Arc<[Run]> = text.runs().into();
        if !text.bytes().is_ascii() {
            // Go cuts strings by bytes. A part of a character is no copy, so that no span starts or ends inside one.
            let mut start = 0;
            for run in Arc::make_mut(&mut runs) {
                if str::from_utf8(&text.bytes()[start..run.end as usize]).is_err() {
                    run.mark.origin = run.mark.origin.rewritten();
                }
                start = run.end as usize;
            }
        }
        Self {
            text: utf8::same_length_string(text.bytes()).into(),
            runs,
            trail,
            fallback,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether one is a clone of the other.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.text, &other.text)
    }

    pub fn has_misprints(&self) -> bool {
        self.runs.iter().any(|run| run.mark.misprint.is_some())
    }

    pub fn pieces(&self) -> impl DoubleEndedIterator<Item = Piece<'_>> {
        (0..self.runs.len()).map(|index| self.piece(index))
    }

    /// The pieces that overlap `span`, each cut to fit it.
    pub fn pieces_in(&self, span: Span) -> impl Iterator<Item = Piece<'_>> {
        let from_start = (self.index_at(span.start)..self.runs.len()).map(|index| self.piece(index));
        from_start
            .take_while(move |piece| piece.span.start < span.end && !span.is_empty())
            .map(move |piece| piece.cut_to(span))
    }

    /// The piece that holds the byte at `offset`.
    pub fn piece_at(&self, offset: usize) -> Option<Piece<'_>> {
        let index = self.index_at(offset);
        (index < self.runs.len()).then(|| self.piece(index))
    }

    /// The best place to edit the character at `offset`. Past the end, that of the last one.
    pub fn place_at(&self, offset: usize) -> FileSpan {
        let start = self
            .text
            .floor_char_boundary(offset.min(self.text.len().saturating_sub(1)));
        let character = Span::new(start, self.text.ceil_char_boundary(start + 1));
        let piece = self.pieces_in(character).next();
        piece.map_or(self.fallback, Piece::place)
    }

    /// Leads each byte to [`Piece::place`]. Only [`Source::Copied`] pieces are copies in it. It is never empty.
    pub fn source_map(&self) -> SourceMap<FileSpan> {
        let mut map = SourceMap::default();
        for piece in self.pieces() {
            match piece.source() {
                Source::Copied { span, .. } => map.push_copy(span),
                _ => map.push_generated(piece.span.len(), piece.place()),
            }
        }
        if self.runs.is_empty() {
            map.push_generated(0, self.fallback);
        }
        map
    }

    fn index_at(&self, offset: usize) -> usize {
        self.runs.partition_point(|run| run.end as usize <= offset)
    }

    fn piece(&self, index: usize) -> Piece<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.runs[before].end);
        let run = self.runs[index];
        Piece {
            span: Span::new(start as usize, run.end as usize),
            mark: run.mark,
            output: self,
        }
    }
}

impl<'a> Piece<'a> {
    /// Empty if the piece starts or ends inside a character.
    pub fn text(self) -> &'a str {
        self.output.text.get(self.span.range()).unwrap_or_default()
    }

    pub fn source(self) -> Source {
        match self.mark.origin {
            Origin::Copied { role, site, offset } => {
                let Some(unit) = site.span() else {
                    return Source::Unfiled { role };
                };
                let span = FileSpan::new(unit.file, Span::new(0, self.span.len()).shifted(offset as usize));
                let is_whole_file = matches!(role, Role::Literal | Role::File);
                let whole = if is_whole_file { span } else { unit };
                Source::Copied { role, span, whole }
            }
            Origin::Rewritten { role, site } => match site.span() {
                Some(whole) => Source::Rewritten { role, whole },
                None => Source::Unfiled { role },
            },
            Origin::Padding { call } => Source::Padding { call: call.span() },
            Origin::Computed { call, .. } => Source::Computed { call: call.span() },
            Origin::Unknown | Origin::Absent(_) => Source::Computed { call: None },
        }
    }

    /// The actions and calls that printed it, from the innermost outwards. A template's own text has none.
    pub fn steps(self) -> Vec<Step> {
        self.output.trail.steps(self.mark.step)
    }

    /// The best place to edit it: where it is written, the one value that it was computed from, the call that made
    /// it, or the nearest step in a file.
    pub fn place(self) -> FileSpan {
        let trail = &self.output.trail;
        let own = match (self.source(), self.mark.origin) {
            (Source::Copied { span, .. }, _) => Some(span),
            (Source::Rewritten { whole, .. }, _) => Some(whole),
            (Source::Computed { call }, Origin::Computed { inputs, .. }) => trail.only_input(inputs).or(call),
            (Source::Padding { call } | Source::Computed { call }, _) => call,
            (Source::Unfiled { .. }, _) => None,
        };
        own.or_else(|| trail.first_step_in_a_file(self.mark.step))
            .unwrap_or(self.output.fallback)
    }

    /// Each key, scalar or collection of a file of data that it is a part of or was computed from.
    pub fn inputs(self) -> Vec<FileSpan> {
        match self.mark.origin {
            Origin::Computed { inputs, .. } => self.output.trail.inputs(inputs).data,
            origin => Vec::from_iter(origin.data_site().and_then(|site| site.span())),
        }
    }

    /// Whether it stands in for something random, or was computed from such a stand-in.
    pub fn is_stand_in(self) -> bool {
        matches!(self.mark.origin, Origin::Computed { inputs, .. } if self.output.trail.inputs(inputs).has_stand_in)
    }

    pub fn misprint(self) -> Option<Misprint> {
        self.mark.misprint
    }

    fn cut_to(mut self, span: Span) -> Self {
        let start = self.span.start.max(span.start);
        self.mark.origin = self.mark.origin.advanced(start - self.span.start);
        self.span = Span::new(start, self.span.end.min(span.end));
        self
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries(self.pieces()).finish()
    }
}

impl fmt::Debug for Piece<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?} from {:?}", self.text(), self.source())
    }
}
