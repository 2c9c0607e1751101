//! Cuts a source into text and actions.

use manifix_diagnostic::{FileId, Span};
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::action::{ActionParser, closing_length, is_space};
use super::blocks::OpenBlock;
use super::{Definition, Keyword, Node, Pipeline, SyntaxError, SyntaxProblem, Tag, Template, TemplateName};
use crate::limits::MAX_SYNTAX_DEPTH;
use crate::{Library, Limit, Origin, Role, Site, Text};

/// How many errors of one template are looked for. The text after the last is not parsed.
const MAX_ERRORS: usize = 50;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

impl Template {
    /// Parses the content of a file. A byte order mark is skipped, but counts in the spans.
    pub fn of_file(file: Option<FileId>, content: &[u8], library: &'static Library) -> Self {
        let site = Site::new(file, Span::new(0, content.len()));
        let source = Text::new(content, Origin::copy_of(Role::Literal, site));
        let has_mark = content.starts_with(BYTE_ORDER_MARK);
        let start = if has_mark { BYTE_ORDER_MARK.len() } else { 0 };
        Parser::new(&source, library).parse(start)
    }

    /// Parses a string, whose bytes keep their origins in what it prints.
    pub fn of_text(source: &Text, library: &'static Library) -> Self {
        Parser::new(source, library).parse(0)
    }
}

pub(super) struct Parser<'a> {
    pub(super) source: &'a Text,
    library: &'static Library,
    /// The nodes so far of the innermost open body.
    pub(super) nodes: Vec<Node>,
    pub(super) open: Vec<OpenBlock>,
    pub(super) variables: Vec<Box<str>>,
    pub(super) definitions: Vec<Definition>,
    pub(super) defined_names: FxHashSet<Vec<u8>>,
    pub(super) errors: Vec<SyntaxError>,
}

/// What is between the braces of an action.
#[derive(Default)]
pub(super) struct Content {
    pub(super) keyword: Option<Keyword>,
    /// The `if` or `with` after an `else`.
    pub(super) chained: Option<Keyword>,
    pub(super) name: Option<TemplateName>,
    pub(super) pipeline: Option<Pipeline>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Text, library: &'static Library) -> Self {
        Self {
            source,
            library,
            nodes: Vec::new(),
            open: Vec::new(),
            variables: Vec::new(),
            definitions: Vec::new(),
            defined_names: FxHashSet::default(),
            errors: Vec::new(),
        }
    }

    fn parse(mut self, mut offset: usize) -> Template {
        let bytes = self.source.bytes();
        let opening_braces = memmem::Finder::new("{{");
        while let Some(distance) = opening_braces.find(&bytes[offset..]) {
            let start = offset + distance;
            let is_trimmed = matches!(bytes[start + 2..], [b'-', space, ..] if is_space(space));
            let spaces_before = bytes[offset..start].iter().rev().take_while(|&&byte| is_space(byte));
            let text_end = if is_trimmed {
                start - spaces_before.count()
            } else {
                start
            };
            self.add_text(Span::new(offset, text_end));

            let tag = self.add_action(start, is_trimmed);
            offset = tag.span.end;
            if tag.right_trim.is_some() {
                offset += bytes[offset..].iter().take_while(|&&byte| is_space(byte)).count();
            }
            if self.open.len() > MAX_SYNTAX_DEPTH {
                self.errors.push(SyntaxProblem::Limit(Limit::SyntaxDepth).at(tag.span));
            }
            if self.open.len() > MAX_SYNTAX_DEPTH || self.errors.len() >= MAX_ERRORS {
                self.nodes.push(Node::Invalid(tag));
                while !self.open.is_empty() {
                    self.close(None);
                }
                return self.finish();
            }
        }
        self.add_text(Span::new(offset, bytes.len()));
        self.close_all_as_unclosed();
        self.finish()
    }

    fn finish(mut self) -> Template {
        // An `end` too many takes variables out of scope, and that is no fault of theirs.
        if self.errors.iter().any(|error| error.problem == SyntaxProblem::StrayEnd) {
            self.errors
                .retain(|error| !matches!(error.problem, SyntaxProblem::UndefinedVariable(_)));
        }
        self.errors.sort_by_key(|error| error.span);
        Template {
            source: self.source.clone(),
            body: self.nodes,
            definitions: self.definitions,
            errors: self.errors,
        }
    }

    fn add_text(&mut self, span: Span) {
        if !span.is_empty() {
            self.nodes.push(Node::Text(span));
        }
    }

    /// Adds the action or the comment whose `{{` is at `start`.
    fn add_action(&mut self, start: usize, is_trimmed: bool) -> Tag {
        let inside = start + if is_trimmed { "{{- ".len() } else { "{{".len() };
        let mut tag = Tag {
            span: Span::new(start, inside),
            left_trim: is_trimmed.then(|| Span::new(start + 2, start + 3)),
            right_trim: None,
            is_broken: false,
        };
        if self.source.bytes()[inside..].starts_with(b"/*") {
            self.add_comment(&mut tag, inside);
            return tag;
        }
        let variable_count = self.variables.len();
        let mut parser = ActionParser {
            source: self.source,
            library: self.library,
            variables: &mut self.variables,
            offset: inside,
            failure: None,
            unknown_names: Vec::new(),
        };
        let content = content(&mut parser);
        let ActionParser {
            offset,
            failure,
            unknown_names,
            ..
        } = parser;
        tag.is_broken = failure.is_some() || !unknown_names.is_empty();
        match failure {
            Some(failure) => self.recover(&mut tag, offset, failure),
            None => {
                self.errors.extend(unknown_names.into_iter().take(MAX_ERRORS));
                self.end_tag(&mut tag, offset);
            }
        }
        self.place(tag, content, variable_count);
        tag
    }

    /// Ends `tag` with the closing braces that are at `offset`.
    fn end_tag(&self, tag: &mut Tag, offset: usize) {
        let length = closing_length(&self.source.bytes()[offset..]).unwrap_or_default();
        tag.span.end = offset + length;
        tag.right_trim = (length > "}}".len()).then(|| Span::new(offset + 1, offset + 2));
    }

    /// Ends `tag` at the next closing braces, or with its first line if another action starts before those.
    fn recover(&mut self, tag: &mut Tag, stopped_at: usize, mut failure: SyntaxError) {
        let bytes = self.source.bytes();
        let rest = &bytes[stopped_at..];
        let closing = memmem::find(rest, b"}}");
        let opening = memmem::find(&rest[..closing.unwrap_or(rest.len())], b"{{");
        if let (Some(distance), None) = (closing, opening) {
            let is_trimmed = distance >= 2 && closing_length(&rest[distance - 2..]) == Some(" -}}".len());
            self.end_tag(tag, stopped_at + distance - if is_trimmed { 2 } else { 0 });
            if failure.span.is_empty() {
                failure.span = tag.span;
            }
            return self.errors.push(failure);
        }
        let limit = stopped_at + opening.unwrap_or(rest.len());
        let inside = &bytes[tag.span.end..limit];
        let first_line = inside.split(|&byte| byte == b'\n').next().unwrap_or_default();
        tag.span.end += first_line.trim_ascii_end().len();
        self.errors.push(SyntaxProblem::UnclosedAction.at(tag.span));
    }

    fn add_comment(&mut self, tag: &mut Tag, inside: usize) {
        let bytes = self.source.bytes();
        let content_start = inside + "/*".len();
        let after = memmem::find(&bytes[content_start..], b"*/").map(|distance| content_start + distance + 2);
        tag.is_broken = after.is_none_or(|after| closing_length(&bytes[after..]).is_none());
        match after {
            Some(after) if tag.is_broken => {
                let failure = SyntaxProblem::SpacedComment.at(Span::new(after - 2, after));
                self.recover(tag, after, failure);
                tag.span.end = tag.span.end.max(after);
            }
            Some(after) => self.end_tag(tag, after),
            None => {
                let opening = Span::new(tag.span.start, content_start);
                self.errors.push(SyntaxProblem::UnclosedComment.at(opening));
                tag.span.end = bytes.len();
            }
        }
        self.nodes.push(Node::Comment(*tag));
    }
}

fn content(parser: &mut ActionParser) -> Content {
    let mut content = Content {
        keyword: parser.keyword(|_| true),
        ..Content::default()
    };
    if content.keyword == Some(Keyword::Else) {
        content.chained = parser.keyword(|keyword| matches!(keyword, Keyword::If | Keyword::With));
    }
    if let Some(Keyword::Define | Keyword::Block | Keyword::Template) = content.keyword {
        content.name = Some(parser.template_name());
        parser.skip_spaces();
    }
    let has_pipeline = match content.keyword {
        None | Some(Keyword::If | Keyword::With | Keyword::Range | Keyword::Block) => true,
        Some(Keyword::Template) => !parser.is_at_close(),
        Some(Keyword::Else) => content.chained.is_some(),
        Some(Keyword::End | Keyword::Define | Keyword::Break | Keyword::Continue) => false,
    };
    if has_pipeline {
        let max_variables = if content.keyword == Some(Keyword::Range) { 2 } else { 1 };
        content.pipeline = Some(parser.pipeline(max_variables, 0));
    }
    parser.expect_close();
    content
}
