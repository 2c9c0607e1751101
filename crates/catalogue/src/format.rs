//! The catalogue's files, as the build writes them and the library reads them. Both ends always ship together.
//!
//! Each file is text in zlib's format.

/// The name of the file that holds the [`Index`], as JSON.
pub const INDEX_FILE: &str = "index.bin";

/// The name of each API group, with the names of its kinds. Both are sorted.
pub(crate) type Index = Vec<(String, Vec<String>)>;

/// The name of a group's file. Its first line is a schema pack of the group's kinds, and its second is the table of
/// their descriptions.
pub fn group_file(group: &str) -> String {
    format!("{group}.bin")
}
