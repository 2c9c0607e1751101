//! Runs the nodes of a template: text, actions, blocks and calls.

use manifix_diagnostic::Span;

use super::{Evaluator, Frame, Slot};
use crate::limits::MAX_ITEMS;
use crate::syntax::{Block, Branch, Keyword, Node, Pipeline, Tag, TemplateCall};
use crate::{Data, IntType, Limit, Problem, ReadKind, Result, Step, StepKind, Text, TextBuilder, Value, format};

/// How a body ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    End,
    Break,
    Continue,
}

/// One turn of a `range`.
struct Turn {
    key: Value,
    element: Value,
}

impl Evaluator {
    pub(super) fn body<'t>(&mut self, frame: &mut Frame<'t>, nodes: &'t [Node], dot: &Slot) -> Result<Exit> {
        self.descend()?;
        let mut exit = Exit::End;
        for node in nodes {
            exit = self.node(frame, node, dot)?;
            if exit != Exit::End {
                break;
            }
        }
        self.depth -= 1;
        Ok(exit)
    }

    fn node<'t>(&mut self, frame: &mut Frame<'t>, node: &'t Node, dot: &Slot) -> Result<Exit> {
        let result = match node {
            Node::Text(span) => self.literal(frame, *span),
            Node::Comment(_) => self.budget.spend(1).map_err(Into::into),
            Node::Action(tag, pipeline) if !tag.is_broken => self.action(frame, *tag, pipeline, dot),
            Node::Call(call) if !call.tag.is_broken => self.template_call(frame, call, dot),
            Node::Block(block) if block.end.is_some() => return self.block(frame, block, dot),
            Node::Break(_) => return Ok(Exit::Break),
            Node::Continue(_) => return Ok(Exit::Continue),
            _ => Err(Problem::Unparsed.into()),
        };
        result.map_err(|error| frame.place_in_action(error, node.span()))?;
        Ok(Exit::End)
    }

    fn literal(&mut self, frame: &mut Frame, span: Span) -> Result<()> {
        let steps_before = frame.output.steps();
        frame.output.push_slice(&frame.template.source, span.range());
        self.pay_for_output(frame, steps_before)
    }

    fn pay_for_output(&mut self, frame: &Frame, steps_before: usize) -> Result<()> {
        if frame.output.is_too_long() {
            return Err(Limit::TextBytes.into());
        }
        Ok(self.budget.spend(1 + frame.output.steps() - steps_before)?)
    }

    fn action<'t>(&mut self, frame: &mut Frame<'t>, tag: Tag, pipeline: &'t Pipeline, dot: &Slot) -> Result<()> {
        let value = self.pipeline(frame, pipeline, dot)?;
        if pipeline.variables.is_empty() {
            let text = self.printed(frame, tag, &value)?;
            self.print(frame, &text, StepKind::Print, tag)?;
        }
        Ok(())
    }

    fn printed(&mut self, frame: &Frame, tag: Tag, value: &Value) -> Result<Text> {
        if value.is_collection() {
            self.consume(value, frame.site(tag.span))?;
        }
        Ok(format::to_printed_text(value))
    }

    fn print(&mut self, frame: &mut Frame, text: &Text, kind: StepKind, tag: Tag) -> Result<()> {
        let steps_before = frame.output.steps();
        let site = frame.site(tag.span);
        frame.output.push_printed(text, self.trail.stepper(kind, site));
        self.pay_for_output(frame, steps_before)
    }

    fn template_call<'t>(&mut self, frame: &mut Frame<'t>, call: &'t TemplateCall, dot: &Slot) -> Result<()> {
        let named = self
            .find(&call.name.text)
            .map_err(|error| frame.place(error, call.name.span))?;
        let argument = match &call.pipeline {
            Some(pipeline) => self.pipeline(frame, pipeline, dot)?,
            None => Value::NIL,
        };
        let kind = StepKind::Template(call.name.text.clone());
        let mut output = TextBuilder::default();
        if let Err(mut error) = self.execute(&named, argument, &mut output) {
            let span = frame.site(call.tag.span).span();
            error.calls.push(Step { kind, span });
            return Err(error);
        }
        self.print(frame, &output.finish(), kind, call.tag)
    }

    fn block<'t>(&mut self, frame: &mut Frame<'t>, block: &'t Block, dot: &Slot) -> Result<Exit> {
        let variable_count = frame.variables.len();
        let mut exit = Exit::End;
        for branch in &block.branches {
            let taken = self.branch(frame, block.keyword, branch, dot);
            if let Some(branch_exit) = taken.map_err(|error| frame.place_in_action(error, branch.tag.span))? {
                exit = branch_exit;
                break;
            }
        }
        frame.variables.truncate(variable_count);
        // As in Go, a `break` in the `else` of a `range` ends only that `else`.
        let is_caught = block.keyword == Keyword::Range && exit == Exit::Break;
        Ok(if is_caught { Exit::End } else { exit })
    }

    /// `None` if the branch is not taken.
    fn branch<'t>(
        &mut self,
        frame: &mut Frame<'t>,
        keyword: Keyword,
        branch: &'t Branch,
        dot: &Slot,
    ) -> Result<Option<Exit>> {
        if branch.tag.is_broken {
            return Err(Problem::Unparsed.into());
        }
        let Some(pipeline) = &branch.pipeline else {
            return self.body(frame, &branch.body, dot).map(Some);
        };
        let tested = Slot::bare(self.pipeline(frame, pipeline, dot)?);
        if keyword == Keyword::Range {
            return self.range(frame, pipeline, &branch.body, &tested.value);
        }
        if !tested.value.is_true() {
            return Ok(None);
        }
        let inner_dot = if keyword == Keyword::With { &tested } else { dot };
        self.body(frame, &branch.body, inner_dot).map(Some)
    }

    fn range<'t>(
        &mut self,
        frame: &mut Frame<'t>,
        pipeline: &'t Pipeline,
        body: &'t [Node],
        collection: &Value,
    ) -> Result<Option<Exit>> {
        let turns = self.turns(frame, pipeline, collection);
        let turns = turns.map_err(|error| frame.place(error, pipeline.span))?;
        if turns.is_empty() {
            return Ok(None);
        }
        let variable_count = frame.variables.len();
        for Turn { key, element } in turns {
            let element = Slot::element(element);
            if let [first, _] = &pipeline.variables[..] {
                self.assign(frame, first, Slot::bare(key))?;
            }
            if let Some(last) = pipeline.variables.last() {
                self.assign(frame, last, element.clone())?;
            }
            let exit = self.body(frame, body, &element)?;
            frame.variables.truncate(variable_count);
            if exit == Exit::Break {
                break;
            }
        }
        Ok(Some(Exit::End))
    }

    fn turns(&mut self, frame: &Frame, pipeline: &Pipeline, collection: &Value) -> Result<Vec<Turn>> {
        let numbered = |(index, element)| Turn {
            key: Value::int(index),
            element,
        };
        let turns: Vec<Turn> = match &collection.data {
            Data::Nil => Vec::new(),
            Data::List(list) => (0..).zip(list.items().iter().cloned()).map(numbered).collect(),
            Data::Map(map) if !map.is_struct() => {
                let site = frame.site(pipeline.span);
                self.recorder.record(map, b"", ReadKind::Keys, Some(site));
                let entries = map.entries();
                let turns = entries.iter().map(|entry| Turn {
                    key: entry.key.clone().into(),
                    element: entry.value.clone(),
                });
                turns.collect()
            }
            Data::Int(..) if pipeline.variables.len() > 1 => return Err(Problem::NoIndexOfNumber.into()),
            Data::Int(count, _) if *count > MAX_ITEMS as i64 => return Err(Limit::Items.into()),
            Data::Int(count, int_type) => {
                let numbers = (0..*count).map(|number| Data::Int(number, *int_type).into());
                (0..).zip(numbers).map(numbered).collect()
            }
            Data::Bytes(text) if text.len() > MAX_ITEMS => return Err(Limit::Items.into()),
            Data::Bytes(text) => {
                let bytes = text
                    .bytes()
                    .iter()
                    .map(|&byte| Data::Int(byte.into(), IntType::Uint8).into());
                (0..).zip(bytes).map(numbered).collect()
            }
            _ => return Err(Problem::NotIterable(collection.kind()).blaming(collection)),
        };
        self.budget.spend(turns.len())?;
        Ok(turns)
    }
}
