//! Finds things in a syntax tree.

use manifix_diagnostic::Span;

use super::{Command, Definition, Keyword, Node, Operand, Pipeline, Tag, Template, TemplateName, Term};
use crate::{Text, Value};

/// An action or a comment, seen apart from its place in the tree.
#[derive(Clone, Copy, Debug)]
pub struct Action<'a> {
    pub tag: Tag,
    /// Its first word, if that is a keyword.
    pub keyword: Option<Keyword>,
    /// Of a `define`, a `block` or a `template`.
    pub name: Option<&'a TemplateName>,
    pub pipeline: Option<&'a Pipeline>,
}

impl Action<'_> {
    fn new(tag: Tag, keyword: Option<Keyword>) -> Self {
        Self {
            tag,
            keyword,
            name: None,
            pipeline: None,
        }
    }

    /// Whether it prints the value of its pipeline.
    pub fn prints(&self) -> bool {
        self.keyword.is_none() && self.pipeline.is_some_and(|pipeline| pipeline.variables.is_empty())
    }
}

impl Template {
    /// Every action and comment, those in definitions too, in the order of the text.
    pub fn actions(&self) -> Vec<Action<'_>> {
        let mut actions = Vec::new();
        add_actions(&self.body, &mut actions);
        for definition in &self.definitions {
            // A `block` is listed already, as a call.
            if definition.keyword == Keyword::Define {
                let name = Some(&definition.name);
                let action = Action::new(definition.tag, Some(Keyword::Define));
                actions.push(Action { name, ..action });
            }
            add_actions(&definition.body, &mut actions);
            actions.extend(definition.end.map(|tag| Action::new(tag, Some(Keyword::End))));
        }
        actions.sort_by_key(|action| action.tag.span);
        actions
    }

    /// The action that holds the byte at `offset`. For many offsets, search [`Self::actions`] instead.
    pub fn action_at(&self, offset: usize) -> Option<Action<'_>> {
        let mut actions = self.actions().into_iter();
        actions.find(|action| action.tag.span.range().contains(&offset))
    }

    /// The innermost command that holds the byte at `offset`.
    pub fn command_at(&self, offset: usize) -> Option<&Command> {
        let commands = self.action_at(offset)?.pipeline?.all_commands();
        commands
            .into_iter()
            .rfind(|command| command.span.range().contains(&offset))
    }

    /// The innermost definition that holds the byte at `offset`.
    pub fn definition_at(&self, offset: usize) -> Option<&Definition> {
        let mut definitions = self.definitions.iter();
        definitions.find(|definition| definition.span().range().contains(&offset))
    }
}

fn add_actions<'a>(nodes: &'a [Node], actions: &mut Vec<Action<'a>>) {
    for node in nodes {
        match node {
            Node::Text(_) => {}
            Node::Comment(tag) | Node::Invalid(tag) => actions.push(Action::new(*tag, None)),
            Node::Break(tag) => actions.push(Action::new(*tag, Some(Keyword::Break))),
            Node::Continue(tag) => actions.push(Action::new(*tag, Some(Keyword::Continue))),
            Node::Action(tag, pipeline) => actions.push(Action {
                pipeline: Some(pipeline),
                ..Action::new(*tag, None)
            }),
            Node::Call(call) => actions.push(Action {
                name: Some(&call.name),
                pipeline: call.pipeline.as_ref(),
                ..Action::new(call.tag, Some(call.keyword))
            }),
            Node::Block(block) => {
                for (index, branch) in block.branches.iter().enumerate() {
                    let keyword = if index == 0 { block.keyword } else { Keyword::Else };
                    actions.push(Action {
                        pipeline: branch.pipeline.as_ref(),
                        ..Action::new(branch.tag, Some(keyword))
                    });
                    add_actions(&branch.body, actions);
                }
                actions.extend(block.end.map(|tag| Action::new(tag, Some(Keyword::End))));
            }
        }
    }
}

/// Whether a body is only white space and comments. Such a definition never takes the place of another.
pub(super) fn is_blank(body: &[Node], source: &Text) -> bool {
    body.iter().all(|node| match node {
        Node::Text(span) => source.bytes()[span.range()].trim_ascii().is_empty(),
        Node::Comment(_) => true,
        _ => false,
    })
}

impl Template {
    pub(crate) fn is_blank(&self, body: &[Node]) -> bool {
        is_blank(body, &self.source)
    }
}

impl Node {
    pub fn span(&self) -> Span {
        match self {
            Self::Text(span) => *span,
            Self::Comment(tag) | Self::Action(tag, _) | Self::Break(tag) | Self::Continue(tag) | Self::Invalid(tag) => {
                tag.span
            }
            Self::Call(call) => call.tag.span,
            Self::Block(block) => {
                let last = &block.branches[block.branches.len() - 1];
                block.branches[0]
                    .tag
                    .span
                    .cover(extent(last.tag, &last.body, block.end))
            }
        }
    }
}

impl Definition {
    /// From its first action to its `end`.
    pub fn span(&self) -> Span {
        extent(self.tag, &self.body, self.end)
    }
}

fn extent(opening: Tag, body: &[Node], end: Option<Tag>) -> Span {
    let last = end.map(|end| end.span).or_else(|| body.last().map(Node::span));
    opening.span.cover(last.unwrap_or(opening.span))
}

impl Pipeline {
    /// Its commands and those in its parentheses, each before those inside it.
    pub fn all_commands(&self) -> Vec<&Command> {
        let mut commands = Vec::new();
        for command in &self.commands {
            commands.push(command);
            for operand in &command.operands {
                if let Term::Group(inner) = &operand.term {
                    commands.extend(inner.all_commands());
                }
            }
        }
        commands
    }
}

impl Command {
    /// The name of the function that it calls, known or not. A method is not one.
    pub fn function(&self) -> Option<&str> {
        match &self.operands[0].term {
            Term::Function(function) => Some(function.name),
            Term::UnknownFunction(name) => Some(&name.text),
            _ => None,
        }
    }

    pub fn arguments(&self) -> &[Operand] {
        &self.operands[1..]
    }
}

impl Operand {
    pub fn constant(&self) -> Option<&Value> {
        match &self.term {
            Term::Constant(value) => Some(value),
            _ => None,
        }
    }
}
