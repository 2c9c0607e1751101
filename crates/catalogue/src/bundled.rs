//! The catalogue's files, compiled in.

use std::sync::{Arc, LazyLock};

use crate::{Catalogue, Group, INDEX_FILE, Pack, group_file, read_index};

/// The name and the packed bytes of each file.
pub static BUNDLED_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

impl Catalogue {
    /// The whole catalogue. None of its files is touched until it is needed.
    pub fn bundled() -> Arc<Self> {
        static BUNDLED: LazyLock<Arc<Catalogue>> = LazyLock::new(|| {
            Arc::new(Catalogue {
                is_bundled: true,
                ..Catalogue::default()
            })
        });
        BUNDLED.clone()
    }
}

/// One of [`BUNDLED_FILES`], as [`Catalogue::add_file`] takes it.
pub fn unpacked_file(name: &str) -> Option<Vec<u8>> {
    let (_, bytes) = BUNDLED_FILES.iter().find(|(known, _)| *known == name)?;
    miniz_oxide::inflate::decompress_to_vec_zlib(bytes).ok()
}

pub(crate) fn groups() -> Vec<Group> {
    let groups = unpacked_file(INDEX_FILE).and_then(|bytes| read_index(&bytes));
    groups.expect("the bundled index is valid")
}

pub(crate) fn pack(group: &str) -> Pack {
    let pack = unpacked_file(&group_file(group)).and_then(|bytes| Pack::read(&bytes));
    pack.expect("the bundled packs are valid")
}
