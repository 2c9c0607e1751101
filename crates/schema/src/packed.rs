//! The types of a pack that is compiled in, each read when it is first used.
//!
//! A manifest uses a few dozen of a thousand types, and reading them all would take longer than checking it.

use crate::Type;

/// A clone shares them, so a schema for each set of CRDs costs only the types of those.
#[derive(Clone, Debug, Default)]
pub struct PackedTypes {
    #[cfg(feature = "bundled")]
    lines: std::sync::Arc<[Line]>,
}

#[cfg(feature = "bundled")]
#[derive(Debug)]
struct Line {
    json: &'static str,
    read: std::sync::OnceLock<Type>,
}

#[cfg(feature = "bundled")]
impl PackedTypes {
    /// Each of `lines` is the JSON of one type.
    pub(crate) fn of_lines(lines: impl Iterator<Item = &'static str>) -> Self {
        let unread = |json| Line {
            json,
            read: std::sync::OnceLock::new(),
        };
        Self {
            lines: lines.map(unread).collect(),
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.lines.len()
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&Type> {
        let line = self.lines.get(index)?;
        let read = || manifix_json::from_str(line.json).expect("the bundled packs are valid");
        Some(line.read.get_or_init(read))
    }

    pub(crate) fn object_id(&self, index: usize) -> Option<&str> {
        let from_id = self.lines[index].json.strip_prefix(r#"{"object":{"id":""#)?;
        Some(from_id.split_once('"')?.0)
    }
}

/// The page fetches its pack, and reads all of it to know that it is whole.
#[cfg(not(feature = "bundled"))]
impl PackedTypes {
    pub(crate) fn count(&self) -> usize {
        0
    }

    pub(crate) fn get(&self, _index: usize) -> Option<&Type> {
        None
    }

    pub(crate) fn object_id(&self, _index: usize) -> Option<&str> {
        None
    }
}
