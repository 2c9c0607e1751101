//! Applies the operations of a JSON patch, with the leniency of the library that Kustomize uses.

use manifix_diagnostic::FileSpan;

use crate::scalar::Scalar;
use crate::{Entry, Fault, FaultKind, Node, ObjectId, OperationFailure, Shape};

/// What is done at the end of a path.
#[derive(Clone)]
enum Action {
    Add(Node),
    /// Of a key that is absent, it succeeds.
    Replace(Node),
    Remove,
}

/// Applies one operation to `object`, whose id is `id`.
pub(crate) fn apply(object: &Node, id: &ObjectId, operation: &Node) -> Result<Node, Fault> {
    let fail = |at: Option<&Node>, failure| {
        let path = at.map_or("", Node::text).to_owned();
        FaultKind::JsonPatch {
            object: id.clone(),
            path,
            failure,
        }
        .at(at.unwrap_or(operation).origin)
    };
    let field = |name| {
        let value = operation.get(name).filter(|value| value.shape() == Shape::String);
        value.ok_or_else(|| {
            fail(
                operation.entries().first().map(|entry| &entry.key),
                OperationFailure::MissingField { name },
            )
        })
    };
    let read = |path: &Node| {
        Pointer::new(path)
            .and_then(|pointer| pointer.get(object))
            .map_err(|failure| fail(Some(path), failure))
    };
    let edit = |object: &Node, path: &Node, action| {
        Pointer::new(path)
            .and_then(|pointer| pointer.edit(object, 0, action))
            .map_err(|failure| fail(Some(path), failure))
    };
    let name = field("op")?;
    let value = operation
        .get("value")
        .cloned()
        .unwrap_or_else(|| Node::null(operation.origin));
    let value = value.change_scalars(&Scalar::through_json).unwrap_or(value);
    let patched = match name.text() {
        "add" => edit(object, field("path")?, Action::Add(value))?,
        "replace" if field("path")?.text().is_empty() && value.is_map() => value,
        "replace" => edit(object, field("path")?, Action::Replace(value))?,
        "remove" => edit(object, field("path")?, Action::Remove)?,
        "copy" => edit(object, field("path")?, Action::Add(read(field("from")?)?))?,
        "move" => {
            let from = field("from")?;
            edit(
                &edit(object, from, Action::Remove)?,
                field("path")?,
                Action::Add(read(from)?),
            )?
        }
        "test" => {
            let path = field("path")?;
            let found = if path.text().is_empty() {
                object.clone()
            } else {
                read(path)?
            };
            if !is_equal(&found, &value) {
                return Err(fail(Some(path), OperationFailure::TestFailed));
            }
            object.clone()
        }
        other => {
            return Err(fail(
                Some(name),
                OperationFailure::UnknownOperation { name: other.to_owned() },
            ));
        }
    };
    patched
        .check_limits()
        .map_err(|limit| FaultKind::Limit(limit).at(operation.origin))?;
    Ok(patched)
}

fn is_equal(a: &Node, b: &Node) -> bool {
    let as_json = |node| crate::emit::to_json(node, crate::emit::JsonLayout::Compact);
    as_json(a) == as_json(b)
}

struct Pointer<'a> {
    /// As written. There is at least one.
    steps: Vec<&'a str>,
    origin: FileSpan,
}

impl<'a> Pointer<'a> {
    /// Whatever stands before the first slash is ignored.
    fn new(path: &'a Node) -> Result<Self, OperationFailure> {
        let steps = Vec::from_iter(path.text().split('/').skip(1));
        if steps.is_empty() {
            return Err(OperationFailure::NoLeadingSlash);
        }
        Ok(Self {
            steps,
            origin: path.origin,
        })
    }

    fn key(&self, depth: usize) -> String {
        self.steps[depth].replace("~1", "/").replace("~0", "~")
    }

    fn parent(&self, depth: usize) -> String {
        self.steps[..depth].iter().flat_map(|step| ["/", step]).collect()
    }

    /// The index that the step at `depth` stands for among `count` places. A negative one counts from the end.
    fn index(&self, list: &Node, depth: usize, count: usize) -> Result<usize, OperationFailure> {
        let written = self.steps[depth].parse::<isize>().ok();
        let index = written.and_then(|index| usize::try_from(index).ok().or_else(|| count.checked_add_signed(index)));
        index
            .filter(|&index| index < count)
            .ok_or_else(|| OperationFailure::BadIndex {
                parent: self.parent(depth),
                index: self.key(depth),
                length: list.items().len(),
            })
    }

    fn missing(&self, map: &Node, depth: usize) -> OperationFailure {
        let names = map.entries().iter().take(crate::limits::MAX_CANDIDATES);
        OperationFailure::MissingKey {
            parent: self.parent(depth),
            key: self.key(depth),
            candidates: names.map(|entry| entry.name().to_owned()).collect(),
        }
    }

    fn child<'n>(&self, node: &'n Node, depth: usize) -> Result<&'n Node, OperationFailure> {
        match node.shape() {
            Shape::List => Ok(&node.items()[self.index(node, depth, node.items().len())?]),
            Shape::Map => node.get(&self.key(depth)).ok_or_else(|| self.missing(node, depth)),
            _ => Err(OperationFailure::NotACollection {
                parent: self.parent(depth),
            }),
        }
    }

    /// A last key that is absent reads as null.
    fn get(&self, root: &Node) -> Result<Node, OperationFailure> {
        let last = self.steps.len() - 1;
        let parent = (0..last).try_fold(root, |node, depth| self.child(node, depth))?;
        match self.child(parent, last) {
            Err(OperationFailure::MissingKey { .. }) => Ok(Node::null(self.origin)),
            found => found.cloned(),
        }
    }

    fn edit(&self, node: &Node, depth: usize, mut action: Action) -> Result<Node, OperationFailure> {
        let is_last = depth + 1 == self.steps.len();
        if !is_last {
            action = Action::Replace(self.edit(self.child(node, depth)?, depth + 1, action)?);
        }
        if node.is_list() {
            let mut items = node.items().to_vec();
            match action {
                Action::Add(value) if self.steps[depth] == "-" => items.push(value),
                Action::Add(value) => items.insert(self.index(node, depth, items.len() + 1)?, value),
                Action::Replace(value) => items[self.index(node, depth, node.items().len())?] = value,
                Action::Remove => _ = items.remove(self.index(node, depth, items.len())?),
            }
            return Ok(Node::list(items, node.origin));
        }
        let key = self.key(depth);
        match action {
            _ if !node.is_map() => Err(OperationFailure::NotACollection {
                parent: self.parent(depth),
            }),
            Action::Remove => self.child(node, depth).map(|_| node.without(&key)),
            Action::Add(value) | Action::Replace(value) if node.get(&key).is_some() => Ok(node.with(&key, value)),
            Action::Add(value) | Action::Replace(value) => {
                let key = Node::string(&key, self.origin);
                Ok(node.with_entries(&[Entry { key, value }]))
            }
        }
    }
}
