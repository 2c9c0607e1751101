//! Sketches what is laid out by indentation.

use manifix_diagnostic::Span;
use manifix_yaml::outline::{self, Form, Shape};

use super::{Label, Node, Sketch};

impl Sketch<'_> {
    pub(super) fn read_block(&mut self, document: Span) {
        let text = &self.text[..document.end];
        let mut last = 0;
        for line in outline::lines(document.of(text)).filter(|line| !line.content.is_empty()) {
            let (content, column) = (line.content_span().shifted(document.start), line.indent.chars().count());
            let above = &mut self.nodes[last];
            let shape = || Shape::read(&text[content.start..]);
            let runs_on = above.column.is_some_and(|above| above < column)
                && match above.form {
                    Form::Bar => true,
                    Form::Plain => line.has_data() && shape().key.is_none() && shape().dashes.is_empty(),
                    _ => false,
                };
            if runs_on {
                above.value.end = content.end;
            } else if line.has_data() && content.start >= above.value.end {
                last = self
                    .read_line(last, &shape(), content.start, column, document)
                    .unwrap_or(last);
            }
        }
    }

    /// Returns the node that holds the line's value.
    fn read_line(
        &mut self,
        mut last: usize,
        shape: &Shape,
        start: usize,
        column: usize,
        document: Span,
    ) -> Option<usize> {
        for &dash in &shape.dashes {
            last = self.place(
                last,
                Label::Item(0),
                Span::new(dash, dash + 1).shifted(start),
                column + dash,
            )?;
        }
        let mut value = shape.value.shifted(start);
        let is_flow = self.text[value.start..].starts_with(['[', '{']);
        match shape.key {
            Some(key) => last = self.place(last, Label::Key, key.shifted(start), column + shape.body)?,
            None if shape.dashes.is_empty() && !is_flow => return self.place(last, Label::Word, value, column),
            None if shape.dashes.is_empty() && self.nodes[last].form != Form::Absent => return None,
            None => {}
        }
        if is_flow && last == 0 {
            // JSON that is being typed may not close where it should.
            value.end = document.end;
        }
        (self.nodes[last].value, self.nodes[last].form) = (value, shape.form);
        if is_flow {
            self.read_flow(last, value);
        }
        Some(last)
    }

    /// Adds a node under the nearest one, from `last` upwards, that it is indented within.
    fn place(&mut self, last: usize, label: Label, head: Span, column: usize) -> Option<usize> {
        let takes = |&id: &usize| {
            let node = &self.nodes[id];
            let is_open = match node.label {
                Label::Key => node.form == Form::Absent,
                Label::Word => false,
                // The word after a dash may be a key that is being typed.
                Label::Root | Label::Item(_) => true,
            };
            let is_flush_list = node.label == Label::Key && matches!(label, Label::Item(_));
            is_open && node.column.is_none_or(|own| own < column + usize::from(is_flush_list))
        };
        let parent = std::iter::successors(Some(last), |&id| self.nodes[id].parent).find(takes)?;
        self.add(parent, Node::new(label, head, Some(column)))
    }
}
