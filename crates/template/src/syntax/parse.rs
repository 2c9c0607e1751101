//! Cuts a source into text and actions, and nests them into blocks.

use std::mem;

use manifix_diagnostic::{FileId, Span};
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::action::{ActionParser, closing_length, is_space};
use super::{
    Block, Branch, Definition, Keyword, Node, Pipeline, SyntaxError, SyntaxProblem, Tag, Template, TemplateCall,
    TemplateName,
};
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

struct Parser<'a> {
    source: &'a Text,
    library: &'static Library,
    /// The nodes so far of the innermost open body.
    nodes: Vec<Node>,
    open: Vec<OpenBlock>,
    variables: Vec<Box<str>>,
    definitions: Vec<Definition>,
    defined_names: FxHashSet<Vec<u8>>,
    errors: Vec<SyntaxError>,
}

struct OpenBlock {
    opening: Opening,
    /// Of an `if`, a `with` or a `range`. The body of the last is still in [`Parser::nodes`].
    branches: Vec<Branch>,
    /// Of a `define` or a `block`.
    name: Option<TemplateName>,
    outer_nodes: Vec<Node>,
    /// The variables that a definition hides.
    outer_variables: Vec<Box<str>>,
    outer_variable_count: usize,
    /// The first block in it whose `end` is indented like the block around that one.
    likely_unclosed: Option<Opening>,
}

#[derive(Clone, Copy)]
struct Opening {
    keyword: Keyword,
    tag: Tag,
}

/// What is between the braces of an action.
#[derive(Default)]
struct Content {
    keyword: Option<Keyword>,
    /// The `if` or `with` after an `else`.
    chained: Option<Keyword>,
    name: Option<TemplateName>,
    pipeline: Option<Pipeline>,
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

    /// Puts an action into the tree. `variable_count` is how many were in scope before it.
    fn place(&mut self, tag: Tag, content: Content, variable_count: usize) {
        let Some(keyword) = content.keyword else {
            let action = content.pipeline.map(|pipeline| Node::Action(tag, pipeline));
            return self.nodes.extend(action);
        };
        let opening = Opening { keyword, tag };
        if matches!(keyword, Keyword::Template | Keyword::Block)
            && let Some(name) = content.name.clone()
        {
            let pipeline = content.pipeline;
            let call = TemplateCall {
                tag,
                keyword,
                name,
                pipeline,
            };
            self.nodes.push(Node::Call(Box::new(call)));
            if keyword == Keyword::Block {
                self.open_block(opening, content.name, None, self.variables.len());
            }
            return;
        }
        match keyword {
            Keyword::Else => self.add_else(tag, content),
            Keyword::End if self.open.is_empty() => self.add_invalid(tag, SyntaxProblem::StrayEnd),
            Keyword::End => self.close(Some(tag)),
            Keyword::Break if self.is_in_range() => self.nodes.push(Node::Break(tag)),
            Keyword::Continue if self.is_in_range() => self.nodes.push(Node::Continue(tag)),
            Keyword::Break | Keyword::Continue => self.add_invalid(tag, SyntaxProblem::OutsideRange(keyword)),
            Keyword::Define => {
                match self.open.first().map(|outermost| outermost.opening.keyword) {
                    Some(Keyword::Define) => self.close_all_as_unclosed(),
                    Some(_) => self.add_invalid(tag, SyntaxProblem::NestedDefine),
                    None => {}
                }
                self.open_block(opening, content.name, None, self.variables.len());
            }
            _ => self.open_block(opening, None, content.pipeline, variable_count),
        }
    }

    fn add_invalid(&mut self, tag: Tag, problem: SyntaxProblem) {
        self.errors.push(problem.at(tag.span));
        self.nodes.push(Node::Invalid(tag));
    }

    fn is_in_range(&self) -> bool {
        let mut in_same_template = self.open.iter().rev().take_while(|block| block.name.is_none());
        in_same_template.any(|block| block.opening.keyword == Keyword::Range && block.branches.len() == 1)
    }

    fn open_block(&mut self, opening: Opening, name: Option<TemplateName>, pipeline: Option<Pipeline>, count: usize) {
        let first_branch = Branch {
            tag: opening.tag,
            pipeline,
            body: Vec::new(),
        };
        let outer_variables = match name {
            Some(_) => mem::take(&mut self.variables),
            None => Vec::new(),
        };
        self.open.push(OpenBlock {
            opening,
            branches: vec![first_branch],
            name,
            outer_nodes: mem::take(&mut self.nodes),
            outer_variables,
            outer_variable_count: count,
            likely_unclosed: None,
        });
    }

    fn add_else(&mut self, mut tag: Tag, content: Content) {
        // A second `else` that is indented like the outer block shows that the inner one lacks its `end`.
        if let [.., outer, inner] = &self.open[..]
            && !inner.takes_else()
            && outer.takes_else()
            && self.is_indented_for_outer(tag, inner.opening, outer.opening)
        {
            self.close_as_unclosed();
        }
        let Some(block) = self.open.last_mut().filter(|block| block.takes_else()) else {
            return self.add_invalid(tag, SyntaxProblem::StrayElse);
        };
        if let Some(chained) = content.chained.filter(|&chained| chained != block.opening.keyword) {
            let block = block.opening.keyword;
            self.errors
                .push(SyntaxProblem::MismatchedElse { block, chained }.at(tag.span));
            tag.is_broken = true;
        }
        if let Some(last) = block.branches.last_mut() {
            last.body = mem::take(&mut self.nodes);
        }
        block.branches.push(Branch {
            tag,
            pipeline: content.pipeline,
            body: Vec::new(),
        });
    }

    fn close_all_as_unclosed(&mut self) {
        while !self.open.is_empty() {
            self.close_as_unclosed();
        }
    }

    fn close_as_unclosed(&mut self) {
        if let Some(block) = self.open.last_mut() {
            let Opening { keyword, tag } = block.likely_unclosed.take().unwrap_or(block.opening);
            self.errors.push(SyntaxProblem::UnclosedBlock(keyword).at(tag.span));
        }
        self.close(None);
    }

    fn close(&mut self, end: Option<Tag>) {
        let Some(mut block) = self.open.pop() else { return };
        if let Some(outer) = self.open.last() {
            let took_outer_end = end.is_some_and(|end| self.is_indented_for_outer(end, block.opening, outer.opening));
            let suspect = block.likely_unclosed.or(took_outer_end.then_some(block.opening));
            let index = self.open.len() - 1;
            self.open[index].likely_unclosed = self.open[index].likely_unclosed.or(suspect);
        }
        let body = mem::replace(&mut self.nodes, block.outer_nodes);
        let Opening { keyword, tag } = block.opening;
        let Some(name) = block.name else {
            self.variables.truncate(block.outer_variable_count);
            if let Some(last) = block.branches.last_mut() {
                last.body = body;
            }
            let branches = block.branches;
            return self.nodes.push(Node::Block(Block { keyword, branches, end }));
        };
        self.variables = block.outer_variables;
        let is_counted = !tag.is_broken && !super::query::is_blank(&body, self.source);
        if is_counted && !self.defined_names.insert(name.text.bytes().to_vec()) {
            self.errors
                .push(SyntaxProblem::DuplicateDefinition(name.text.to_string()).at(name.span));
        }
        self.definitions.push(Definition {
            tag,
            keyword,
            name,
            body,
            end,
        });
    }

    fn is_indented_for_outer(&self, tag: Tag, inner: Opening, outer: Opening) -> bool {
        let indentation = self.indentation(tag);
        let inner_indentation = self.indentation(inner.tag);
        inner_indentation.is_some() && indentation != inner_indentation && indentation == self.indentation(outer.tag)
    }

    /// `None` if `tag` is not the first thing on its line.
    fn indentation(&self, tag: Tag) -> Option<usize> {
        let before = &self.source.bytes()[..tag.span.start];
        let spaces = before.iter().rev().take_while(|&&byte| byte == b' ').count();
        matches!(before[..before.len() - spaces], [] | [.., b'\n']).then_some(spaces)
    }
}

impl OpenBlock {
    fn takes_else(&self) -> bool {
        self.branches.last().is_some_and(|last| last.pipeline.is_some())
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
