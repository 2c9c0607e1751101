//! Reads block style, which nests by indentation, into a partial tree.

use manifix_diagnostic::Span;
use manifix_yaml::outline::{self, Form, Line, Shape};

use super::{Node, NodeId, PartialTree, ROOT, Role};

impl<'a> PartialTree<'a> {
    pub(super) fn read_block(&mut self, document: Span) {
        let text = self.text;
        // The node that holds the value of the last line that was read.
        let mut previous = ROOT;
        for line in outline::lines(document.of(text)) {
            if line.content.is_empty() {
                continue;
            }
            let content = line.content_span().shifted(document.start);
            let column = line.indent.chars().count();
            // A quoted or bracketed value may run on past its line.
            let rest_of_document = &text[content.start..document.end];

            let previous_node = &mut self.nodes[previous];
            if continues_scalar(previous_node, &line, column, rest_of_document) {
                previous_node.value.end = content.end;
                continue;
            }
            let is_within_previous_value = content.start < previous_node.value.end;
            if !line.has_data() || is_within_previous_value {
                continue;
            }
            let shape = Shape::read(rest_of_document);
            if let Some(node) = self.read_line(previous, &shape, content.start, column, document) {
                previous = node;
            }
        }
    }

    /// Adds the nodes of a line whose content is at the offset `start` and at `column`. Returns the one that holds
    /// the line's value, or `None` if the line has no place in the tree.
    fn read_line(
        &mut self,
        previous: NodeId,
        shape: &Shape,
        start: usize,
        column: usize,
        document: Span,
    ) -> Option<NodeId> {
        let mut holder = previous;
        for &dash in &shape.dashes {
            let dash_span = Span::new(dash, dash + 1).shifted(start);
            holder = self.add_by_indentation(holder, Role::Item(0), dash_span, column + dash)?;
        }

        let mut value = shape.value.shifted(start);
        let is_flow = self.text[value.start..].starts_with(['[', '{']);
        if let Some(key) = shape.key {
            holder = self.add_by_indentation(holder, Role::Entry, key.shifted(start), column + shape.body)?;
        } else if shape.dashes.is_empty() {
            if !is_flow {
                return self.add_by_indentation(holder, Role::IncompleteKey, value, column);
            }
            // A bracket that starts a line opens the value of the previous node, unless that has one.
            if self.nodes[holder].form != Form::Absent {
                return None;
            }
        }

        if is_flow && holder == ROOT {
            // JSON that is being typed may not close where it should.
            value.end = document.end;
        }
        self.nodes[holder].value = value;
        self.nodes[holder].form = shape.form;
        if is_flow {
            self.read_flow(holder, value);
        }
        Some(holder)
    }

    /// Adds a node under `previous`, or else under the nearest ancestor of it that can be its parent.
    fn add_by_indentation(&mut self, previous: NodeId, role: Role, key_or_dash: Span, column: usize) -> Option<NodeId> {
        let mut parent = previous;
        while !can_be_parent(&self.nodes[parent], role, column) {
            parent = self.nodes[parent].parent?;
        }
        self.add_child(parent, Node::new(role, key_or_dash, Some(column)))
    }
}

/// Whether `line` is a further line of the block scalar or plain scalar of `node`.
fn continues_scalar(node: &Node, line: &Line, column: usize, rest_of_document: &str) -> bool {
    let is_indented = node.column.is_some_and(|node_column| node_column < column);
    match node.form {
        Form::BlockScalar => is_indented,
        Form::Plain if is_indented && line.has_data() => {
            let shape = Shape::read(rest_of_document);
            shape.key.is_none() && shape.dashes.is_empty()
        }
        _ => false,
    }
}

fn can_be_parent(node: &Node, child_role: Role, child_column: usize) -> bool {
    let takes_children = match node.role {
        Role::Entry => node.form == Form::Absent,
        Role::IncompleteKey => false,
        // Even an item with a scalar takes them, because the word after its dash may be a key that is being typed.
        Role::Root | Role::Item(_) => true,
    };
    if !takes_children {
        return false;
    }
    match (node.column, node.role, child_role) {
        (None, _, _) => true,
        // The dashes of a list may be at the column of its key.
        (Some(column), Role::Entry, Role::Item(_)) => column <= child_column,
        (Some(column), _, _) => column < child_column,
    }
}
