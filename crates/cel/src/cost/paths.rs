//! Tracks where in a declaration a value comes from, so that its size can be looked up.

use crate::{Declaration, Type};

/// One step from a value to a part of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// By its escaped name.
    Field(String),
    /// The items of a list, or the values of a map.
    Element,
    Key,
    Index,
}

/// A variable, and steps from it. The default is the path of a computed value.
#[derive(Clone, Copy, Default)]
pub(super) struct Path {
    buffer: usize,
    length: usize,
}

/// The server keeps a path in a Go slice, and appends to it without copying. While the slice has room, the paths that
/// branch off from it share their last steps, and the latest overwrites the others. That changes real estimates: in
/// `rule.hosts.all(host, host != rule.name)`, the loop may be priced with the size of `rule.name`. So it is done here too.
#[derive(Default)]
pub(super) struct Paths {
    buffers: Vec<Vec<Step>>,
}

impl Paths {
    pub(super) fn append(&mut self, path: Path, step: Step) -> Path {
        let length = path.length + 1;
        // Go doubles the room of a slice that is full.
        if path.length == 0 || path.length.is_power_of_two() {
            self.buffers.push([self.steps(path), &[step]].concat());
            let buffer = self.buffers.len() - 1;
            return Path { buffer, length };
        }
        let buffer = &mut self.buffers[path.buffer];
        match buffer.get_mut(path.length) {
            Some(shared) => *shared = step,
            None => buffer.push(step),
        }
        Path { length, ..path }
    }

    pub(super) fn steps(&self, path: Path) -> &[Step] {
        self.buffers
            .get(path.buffer)
            .map_or(&[], |buffer| &buffer[..path.length])
    }
}

/// The most that the part of `root` at the end of `steps` can hold.
pub(super) fn max_size(root: &Declaration, steps: &[Step]) -> Option<u64> {
    let Some((step, rest)) = steps.split_first() else {
        return Some(root.max_size);
    };
    let part = match (step, &root.ty) {
        (Step::Field(name), Type::Object(object)) => object.fields.get(name)?,
        // A device's attribute has the same size under any name.
        (Step::Field(_), Type::Map(_, value)) if **value == Type::Any => root.element.as_deref()?,
        (Step::Element, _) => root.element.as_deref()?,
        (Step::Key, Type::Map(..)) if rest.is_empty() => return Some(root.max_key_size),
        _ => return None,
    };
    max_size(part, rest)
}
