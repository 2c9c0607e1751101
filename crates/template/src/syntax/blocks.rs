//! Nests actions into blocks, and works out which block lacks its `end`.

use std::mem;

use super::parse::{Content, Parser};
use super::{Block, Branch, Definition, Keyword, Node, Pipeline, SyntaxProblem, Tag, TemplateCall, TemplateName};

pub(super) struct OpenBlock {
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

impl Parser<'_> {
    /// Puts an action into the tree. `variable_count` is how many were in scope before it.
    pub(super) fn place(&mut self, tag: Tag, content: Content, variable_count: usize) {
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

    pub(super) fn close_all_as_unclosed(&mut self) {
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

    pub(super) fn close(&mut self, end: Option<Tag>) {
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
