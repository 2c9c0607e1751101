//! What the dot and the variables stand for at one place of a template.

use manifix_helm::template::syntax::{Branch, Keyword, Node, Pipeline};

use super::{Symbol, Walker};

#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub(crate) dot: Symbol,
    /// With their `$`, in the order in which they were declared.
    pub(crate) variables: Vec<(Box<str>, Symbol)>,
}

impl Scope {
    /// At the top of a template or a helper that is given `dot`.
    pub(crate) fn new(dot: Symbol) -> Self {
        let variables = vec![("$".into(), dot.clone())];
        Self { dot, variables }
    }

    pub(crate) fn variable(&self, name: &str) -> Symbol {
        let found = self.variables.iter().rfind(|(declared, _)| **declared == *name);
        found.map_or(Symbol::Unknown, |(_, symbol)| symbol.clone())
    }
}

impl Walker<'_> {
    /// Runs an action, and gives what it prints.
    pub(crate) fn action(&mut self, pipeline: &Pipeline, scope: &mut Scope) -> Symbol {
        let value = self.pipeline(pipeline, scope);
        if pipeline.variables.is_empty() {
            return value;
        }
        self.bind(pipeline, value, scope);
        Symbol::Unknown
    }

    /// Runs the action that opens `branch` of a block, and makes `scope` that of its body.
    pub(crate) fn enter(&mut self, keyword: Keyword, branch: &Branch, scope: &mut Scope) {
        let Some(pipeline) = &branch.pipeline else { return };
        let mut value = self.pipeline(pipeline, scope);
        if keyword == Keyword::Range {
            value = self.item(&value);
        }
        if keyword != Keyword::If {
            scope.dot = value.clone();
        }
        self.bind(pipeline, value, scope);
    }

    /// Makes `scope`, which is that at the start of `nodes`, the one at `offset`.
    pub(crate) fn advance_to(&mut self, offset: usize, nodes: &[Node], scope: &mut Scope) {
        for node in nodes.iter().take_while(|node| node.span().start < offset) {
            match node {
                Node::Action(tag, pipeline) if tag.span.end <= offset => _ = self.action(pipeline, scope),
                Node::Block(block) if offset < node.span().end => {
                    let outer_dot = scope.dot.clone();
                    let mut body: &[Node] = &[];
                    for branch in block.branches.iter().take_while(|it| it.tag.span.start < offset) {
                        scope.dot = outer_dot.clone();
                        body = &branch.body;
                        if branch.tag.span.end <= offset {
                            self.enter(block.keyword, branch, scope);
                        }
                    }
                    return self.advance_to(offset, body, scope);
                }
                _ => {}
            }
        }
    }

    /// Gives `value` to the last variable of `pipeline`. One before it is the key of a `range`.
    pub(super) fn bind(&mut self, pipeline: &Pipeline, value: Symbol, scope: &mut Scope) {
        let Some((last, before)) = pipeline.variables.split_last() else {
            return;
        };
        for name in before {
            scope.variables.push((name.text.clone(), Symbol::Unknown));
        }
        let declared = scope.variables.iter_mut().rfind(|(name, _)| *name == last.text);
        match declared {
            // The branch that assigns may not be taken.
            Some((_, old)) if pipeline.is_assignment => *old = self.bounded(Symbol::any_of([old.clone(), value])),
            _ => scope.variables.push((last.text.clone(), value)),
        }
    }
}
