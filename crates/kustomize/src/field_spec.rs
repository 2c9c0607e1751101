//! Field specs, which tell a transformer where to work: a kind, and a path that goes through every item of a list.

use std::sync::Arc;

use manifix_diagnostic::FileSpan;
use manifix_yaml::MAX_DEPTH;

use crate::limits::{Limit, MAX_FIELD_SPECS};
use crate::tree::Change;
use crate::{Fault, FaultKind, Gvk, Node, Shape};

pub(crate) type FieldSpecs = Arc<[FieldSpec]>;

#[derive(Clone, Debug)]
pub(crate) struct FieldSpec {
    pub(crate) gvk: Arc<Gvk>,
    /// A key that ends in `[]` holds a list, which is never created.
    pub(crate) keys: Arc<[String]>,
    pub(crate) create: bool,
    /// `None` for one that is built in.
    pub(crate) place: Option<FileSpan>,
}

impl FieldSpec {
    pub(crate) fn new(gvk: Gvk, path: &str) -> Self {
        Self {
            gvk: Arc::new(gvk),
            keys: split_path(path, '/').into(),
            create: false,
            place: None,
        }
    }

    pub(crate) fn created(self) -> Self {
        Self { create: true, ..self }
    }

    pub(crate) fn has_path(&self, keys: &[&str]) -> bool {
        *self.keys == *keys
    }

    /// Calls `change` on each node at this path. If the spec creates its field, an absent or null one is `blank`.
    pub(crate) fn apply(
        &self,
        object: &Node,
        blank: Option<&Node>,
        change: &mut dyn FnMut(&Node) -> Change<Fault>,
    ) -> Change<Fault> {
        let place = self.place.unwrap_or(object.origin);
        if self.keys.len() > MAX_DEPTH {
            return Err(FaultKind::Limit(Limit::ObjectDepth).at(place));
        } else if self.keys.iter().any(String::is_empty) {
            return Err(FaultKind::MissingField { fields: &["path"] }.at(place));
        }
        let blank = blank.filter(|_| self.create);
        Walk { blank, change }.visit(object, "", &self.keys)
    }
}

struct Walk<'a> {
    blank: Option<&'a Node>,
    change: &'a mut dyn FnMut(&Node) -> Change<Fault>,
}

impl Walk<'_> {
    /// `field` is the key that `node` is under.
    fn visit(&mut self, node: &Node, field: &str, keys: &[String]) -> Change<Fault> {
        let Some((step, rest)) = keys.split_first() else {
            return (self.change)(node);
        };
        match node.shape() {
            Shape::Null => return Ok(None),
            Shape::List => return node.change_children(|_, item| self.visit(item, field, keys)),
            Shape::Map => {}
            _ => return Err(Fault::wrong_shape(field, Shape::Map, node)),
        }
        let list_key = step.strip_suffix("[]");
        let key = list_key.unwrap_or(step);
        let existing = node.get(key);
        let created = match (existing, self.blank) {
            (Some(value), _) if !value.is_null() => None,
            (Some(null), _) if list_key.is_some() => Some(Node::list(Vec::new(), null.origin)),
            (_, None) => None,
            (_, Some(_)) if list_key.is_some() => None,
            (_, Some(blank)) if rest.is_empty() => Some(blank.clone()),
            (_, Some(blank)) => Some(Node::map(Vec::new(), blank.origin)),
        };
        let Some(child) = created.as_ref().or(existing) else {
            return Ok(None);
        };
        let changed = self.visit(child, key, rest)?;
        Ok(changed.or(created).map(|child| node.with(key, child)))
    }
}

/// `specs`, and those of `incoming` that no spec there already stands for. `place` is for a fault in built-in ones.
pub(crate) fn merged(specs: &FieldSpecs, incoming: &FieldSpecs, place: FileSpan) -> Result<FieldSpecs, Fault> {
    if incoming.is_empty() || Arc::ptr_eq(specs, incoming) {
        return Ok(Arc::clone(specs));
    }
    let mut all = specs.to_vec();
    for spec in incoming.iter() {
        match all
            .iter()
            .find(|old| old.gvk.matches(&spec.gvk) && old.keys == spec.keys)
        {
            Some(old) if old.create != spec.create => {
                let path = spec.keys.join("/");
                return Err(FaultKind::ConflictingFieldSpecs { path }.at(spec.place.or(old.place).unwrap_or(place)));
            }
            Some(_) => {}
            None if all.len() >= MAX_FIELD_SPECS => return Err(FaultKind::Limit(Limit::FieldSpecs).at(place)),
            None => all.push(spec.clone()),
        }
    }
    Ok(if all.len() == specs.len() {
        Arc::clone(specs)
    } else {
        all.into()
    })
}

/// A backslash before `separator` makes it part of the key. A leading separator is ignored.
pub(crate) fn split_path(path: &str, separator: char) -> Vec<String> {
    let mut keys: Vec<String> = Vec::new();
    for part in path.strip_prefix(separator).unwrap_or(path).split(separator) {
        match keys.last_mut() {
            Some(last) if last.ends_with('\\') => {
                last.pop();
                last.push(separator);
                last.push_str(part);
            }
            _ => keys.push(part.to_owned()),
        }
    }
    keys
}
