//! Reads and writes YAML as Helm does, keeping the origin of each key and scalar.

mod align;
mod order;
mod read;
mod style;
mod write;

pub(crate) use read::{parse_first, read_file, read_text};
pub(crate) use write::write;

/// Which of Helm's two writers to follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flavor {
    /// `toYaml`, which goes through JSON and go-yaml 2. It folds long lines, and does not indent a list under a key.
    Helm,
    /// `toYamlPretty`, which is go-yaml 3.
    Pretty,
}
