//! Finds a file's markers, and decides what controller-gen attaches each one to.

use std::collections::{HashMap, HashSet};

use gosyn::ast::Declaration;
use manifix_diagnostic::Span;

use super::File;
use crate::comments::{Trivia, marker_text};
use crate::marker::{Marker, Place};

/// What starts at the token below some comments.
#[derive(Clone, Copy)]
enum Node {
    /// The package clause, or the end of the file.
    Package,
    Function,
    /// An `import`, a `const`, a `var` or a `type (…)` group.
    Declaration,
    Type,
    /// A type in a `type (…)` group.
    GroupedType,
    Field,
    Other,
}

/// How far above a node a group of comments is.
#[derive(Clone, Copy)]
enum Distance {
    Doc,
    /// The closest group that is not the doc comment.
    Nearest,
    Further,
}

fn place(node: Node, distance: Distance) -> Place {
    match (node, distance) {
        (Node::Function, Distance::Doc) => Place::Function,
        (Node::Declaration, Distance::Doc) => Place::Declaration,
        (Node::Type | Node::GroupedType, Distance::Doc) => Place::Type,
        (Node::Type | Node::GroupedType, Distance::Nearest) => Place::AboveType,
        (Node::Field, Distance::Doc | Distance::Nearest) => Place::Field,
        (Node::Package | Node::Function | Node::Declaration | Node::Type, _) => Place::Package,
        (Node::GroupedType | Node::Field | Node::Other, _) => Place::Inside,
    }
}

pub(super) fn collect<'a>(file: &File<'a>) -> Vec<Marker<'a>> {
    let text = file.text();
    let nodes = nodes_by_start(file);
    let bodies = file.functions().filter_map(|function| function.body.as_ref());
    let function_ends: HashSet<usize> = bodies.map(|body| file.tree.offset(body.pos.1)).collect();
    // Go attaches a comment at the end of a line to the field or the declaration there, but not to an opening bracket
    // or to a function.
    let takes_trailing_comment =
        |token: Span| !matches!(token.of(text), "{" | "(") && !function_ends.contains(&token.start);

    let mut markers = Vec::new();
    for trivia in &file.trivia {
        let node = nodes.get(&trivia.next_token).copied().unwrap_or(Node::Other);
        let is_first_group_taken = trivia.has_trailing && trivia.previous_token.is_some_and(takes_trailing_comment);
        for (index, group) in trivia.groups.iter().enumerate() {
            let place = match index {
                0 if is_first_group_taken => Place::LineEnd,
                _ => place(node, distance(trivia, index)),
            };
            for &comment in group {
                if let Some(marker) = read_marker(text, comment, place, trivia.next_token) {
                    markers.push(marker);
                }
            }
        }
    }
    markers
}

fn distance(trivia: &Trivia, group_index: usize) -> Distance {
    let groups_below = trivia.groups.len() - 1 - group_index;
    match (trivia.has_doc, groups_below) {
        (true, 0) => Distance::Doc,
        (true, 1) | (false, 0) => Distance::Nearest,
        _ => Distance::Further,
    }
}

fn read_marker(file_text: &str, comment: Span, place: Place, next_token: usize) -> Option<Marker<'_>> {
    let comment_text = comment.of(file_text);
    let text = marker_text(comment_text)?;
    let start = comment.start + comment_text.find('+')?;
    Some(Marker {
        text,
        span: Span::new(start, start + text.len()),
        comment,
        place,
        next_token,
    })
}

fn nodes_by_start(file: &File) -> HashMap<usize, Node> {
    let mut nodes = HashMap::from([(file.text().len(), Node::Package)]);
    for &start in &file.header.package_starts {
        nodes.insert(start, Node::Package);
    }
    for &start in &file.header.import_starts {
        nodes.insert(start, Node::Declaration);
    }
    for declaration in file.declarations() {
        let (keyword, node) = match declaration {
            Declaration::Function(function) => (function.typ.pos, Node::Function),
            Declaration::Type(single) if single.pos1.is_none() => (single.pos0, Node::Type),
            Declaration::Type(group) => (group.pos0, Node::Declaration),
            Declaration::Const(group) => (group.pos0, Node::Declaration),
            Declaration::Variable(group) => (group.pos0, Node::Declaration),
        };
        nodes.insert(file.tree.offset(keyword), node);
    }
    for declared in file.types() {
        // A type that is not in a group starts at its keyword, which was added above.
        nodes.entry(declared.start).or_insert(Node::GroupedType);
        for field in declared.fields() {
            nodes.insert(file.field_span(field).start, Node::Field);
        }
    }
    nodes
}
