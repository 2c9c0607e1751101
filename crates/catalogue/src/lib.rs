//! The CRDs of well-known projects, so that their resources can be checked without being given a CRD.
//!
//! The build makes them from the `kcr_*` crates (0BSD), which hold Rust types that were generated from the real CRDs.
//! Fields, types, allowed values and descriptions survive that. CEL rules, defaults and limits on values do not.
//! Knative and Argo Rollouts, which those crates lack, come from the files in `facts/`.
//!
//! The catalogue is a set of files: an index, and one for each API group, which is unpacked when it is first used.
//! They are compiled in with the `bundled` feature. Otherwise the host hands them to [`Catalogue::add_file`].

mod expand;
mod format;
mod former_groups;

pub use format::{Group, INDEX_FILE, Index, Kind, group_file};
pub use former_groups::{FormerGroup, former_group};
pub use manifix_crd::CustomResourceDefinition;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use format::Schemas;

/// The name and the bytes of each file.
#[cfg(feature = "bundled")]
pub static BUNDLED_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The most bytes that a group's file may unpack to, many times what the largest does. A larger one is damaged.
const MAX_UNPACKED_BYTES: usize = 16 << 20;

/// As much of the catalogue as is at hand. A clone shares what has been unpacked.
#[derive(Clone, Default)]
pub struct Catalogue {
    index: Option<Arc<Index>>,
    /// By the name of the group.
    packs: BTreeMap<String, Arc<Pack>>,
}

/// The file of one group, and what has been made of it.
struct Pack {
    bytes: Cow<'static, [u8]>,
    /// `None` if the bytes are damaged.
    schemas: OnceLock<Option<Schemas>>,
    /// One for each of the group's kinds.
    crds: Vec<OnceLock<Arc<CustomResourceDefinition>>>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("the catalogue's file {0} is damaged")]
    Damaged(String),
    #[error("the catalogue's index lists no file {0}")]
    Unknown(String),
}

impl Catalogue {
    /// The whole catalogue. Its index is read on the first call.
    #[cfg(feature = "bundled")]
    pub fn bundled() -> &'static Self {
        static BUNDLED: OnceLock<Catalogue> = OnceLock::new();
        BUNDLED.get_or_init(|| {
            // The groups follow the index, in its order.
            let (_, index) = BUNDLED_FILES[0];
            let index: Index = serde_json::from_slice(index).expect("the bundled index is valid");
            let mut packs = BTreeMap::new();
            for (group, &(_, bytes)) in index.groups.iter().zip(&BUNDLED_FILES[1..]) {
                packs.insert(group.name.clone(), Arc::new(Pack::new(group, Cow::Borrowed(bytes))));
            }
            Self {
                index: Some(Arc::new(index)),
                packs,
            }
        })
    }

    /// Takes [`INDEX_FILE`] or, after that, the [`group_file`] of a group in it.
    pub fn add_file(&mut self, name: &str, bytes: &[u8]) -> Result<(), FileError> {
        let damaged = || FileError::Damaged(name.to_owned());
        if name == INDEX_FILE {
            self.index = Some(Arc::new(serde_json::from_slice(bytes).map_err(|_| damaged())?));
            self.packs.clear();
            return Ok(());
        }
        let group = self.groups().iter().find(|group| group_file(&group.name) == name);
        let group = group.ok_or_else(|| FileError::Unknown(name.to_owned()))?;
        let pack = Pack::new(group, Cow::Owned(bytes.to_vec()));
        pack.schemas().ok_or_else(damaged)?;
        self.packs.insert(group.name.clone(), Arc::new(pack));
        Ok(())
    }

    /// The month of its newest package, such as `2026-06`. `None` until the index is at hand.
    pub fn release(&self) -> Option<&str> {
        Some(&self.index.as_ref()?.release)
    }

    /// The month of a kind's schema, which for some kinds is before [`Self::release`].
    pub fn release_of(&self, group: &str, kind: &str) -> Option<&str> {
        let kind = self.group(group)?.kinds.iter().find(|known| known.name == kind)?;
        kind.release.as_deref().or(self.release())
    }

    /// Sorted by name. Empty until the index is at hand.
    pub fn groups(&self) -> &[Group] {
        self.index.as_ref().map_or(&[], |index| &index.groups)
    }

    pub fn group(&self, name: &str) -> Option<&Group> {
        let groups = self.groups();
        let position = groups.binary_search_by(|group| group.name.as_str().cmp(name)).ok()?;
        Some(&groups[position])
    }

    /// Whether the file of this group is at hand.
    pub fn has_file_of(&self, group: &str) -> bool {
        self.packs.contains_key(group)
    }

    /// The CRD of a kind, which is the very same one each time. A version that has no schema has an empty one.
    pub fn crd(&self, group: &str, kind: &str) -> Option<Arc<CustomResourceDefinition>> {
        let kinds = &self.group(group)?.kinds;
        let position = kinds.iter().position(|known| known.name == kind)?;
        let pack = self.packs.get(group)?;
        let schemas = pack.schemas()?;
        let crd = pack.crds[position].get_or_init(|| Arc::new(schemas.crd(group, &kinds[position])));
        Some(crd.clone())
    }
}

impl Pack {
    fn new(group: &Group, bytes: Cow<'static, [u8]>) -> Self {
        Self {
            bytes,
            schemas: OnceLock::new(),
            crds: vec![OnceLock::new(); group.kinds.len()],
        }
    }

    fn schemas(&self) -> Option<&Schemas> {
        let unpack = || {
            let json = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&self.bytes, MAX_UNPACKED_BYTES).ok()?;
            serde_json::from_slice(&json).ok()
        };
        self.schemas.get_or_init(unpack).as_ref()
    }
}

#[cfg(all(test, feature = "bundled"))]
mod tests;
