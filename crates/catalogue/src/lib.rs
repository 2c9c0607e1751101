//! The schemas of well-known projects, so that their resources can be checked without being given a CRD.
//!
//! The build makes them from the `kcr_*` crates (0BSD), which hold Rust types that were generated from the real CRDs.
//! Fields, types, allowed values and descriptions survive that. CEL rules, defaults and limits on values do not.
//! Knative and Argo Rollouts, which those crates lack, come from the files in `facts/`.
//!
//! The catalogue is a set of files: an index, and one for each API group, which is read when it is first used.
//! They are compiled in with the `bundled` feature. Otherwise the host hands them to [`Catalogue::add_file`].
//!
//! The build leaves each group in the form of `manifix_schema`, so the small worker needs no compiler of CRDs.

#[cfg(feature = "bundled")]
mod bundled;
mod format;

#[cfg(feature = "bundled")]
pub use bundled::{BUNDLED_FILES, unpacked_file};
pub use format::{INDEX_FILE, group_file};

use std::sync::OnceLock;

use manifix_descriptions::Descriptions;
use manifix_schema::Schema;

/// As much of the catalogue as is at hand. It only ever grows, so any number of workspaces can share one.
#[derive(Default)]
pub struct Catalogue {
    groups: OnceLock<Vec<Group>>,
    /// Whether its files are the ones that are compiled in.
    #[cfg(feature = "bundled")]
    is_bundled: bool,
}

/// An API group.
pub struct Group {
    pub name: String,
    /// The names of its kinds, sorted.
    pub kinds: Vec<String>,
    /// Its place among the groups.
    pub position: usize,
    pack: OnceLock<Pack>,
}

/// The file of one group.
struct Pack {
    schema: Schema,
    /// Only help needs the descriptions, so they are left as JSON.
    descriptions: String,
}

/// One kind, in all of its versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KindId {
    group: usize,
    kind: usize,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the catalogue's file {0} is damaged, or its index does not list it")]
pub struct FileError(String);

impl Catalogue {
    /// Takes [`INDEX_FILE`] or, after that, the [`group_file`] of a group in it. The host has unpacked the `bytes`.
    pub fn add_file(&self, name: &str, bytes: &[u8]) -> Result<(), FileError> {
        self.read_file(name, bytes).ok_or_else(|| FileError(name.to_owned()))
    }

    fn read_file(&self, name: &str, bytes: &[u8]) -> Option<()> {
        if name == INDEX_FILE {
            let groups = read_index(bytes)?;
            self.groups.get_or_init(|| groups);
        } else {
            let group = self.groups().iter().find(|group| group_file(&group.name) == name)?;
            let pack = Pack::read(bytes)?;
            group.pack.get_or_init(|| pack);
        }
        Some(())
    }

    /// Sorted by name. Empty until the index is at hand.
    pub fn groups(&self) -> &[Group] {
        #[cfg(feature = "bundled")]
        if self.is_bundled {
            return self.groups.get_or_init(bundled::groups);
        }
        self.groups.get().map_or(&[], Vec::as_slice)
    }

    pub fn has_file_of(&self, group: &Group) -> bool {
        #[cfg(feature = "bundled")]
        if self.is_bundled {
            return true;
        }
        group.pack.get().is_some()
    }

    /// Adds each version of a kind to `schema`, if its file is at hand. One of which only the name is known has no root.
    pub fn install(&self, id: KindId, schema: &mut Schema) {
        let group = &self.groups()[id.group];
        let Some(pack) = self.pack_of(group) else {
            return;
        };
        for kind in &pack.schema.kinds {
            if kind.name == group.kinds[id.kind] {
                schema.import(&pack.schema, kind);
            }
        }
    }

    /// Adds the descriptions of the groups that `kinds` are in. The kinds of one group should be side by side.
    pub fn describe(&self, kinds: &[KindId], descriptions: &mut Descriptions) {
        for of_group in kinds.chunk_by(|one, next| one.group == next.group) {
            if let Some(pack) = self.pack_of(&self.groups()[of_group[0].group])
                && let Ok(table) = Descriptions::from_table(pack.descriptions.as_bytes())
            {
                descriptions.extend(table);
            }
        }
    }

    fn pack_of<'a>(&self, group: &'a Group) -> Option<&'a Pack> {
        #[cfg(feature = "bundled")]
        if self.is_bundled {
            return Some(group.pack.get_or_init(|| bundled::pack(&group.name)));
        }
        group.pack.get()
    }
}

impl Group {
    /// The id of the kind at this place in [`Self::kinds`].
    pub fn kind_id(&self, kind: usize) -> KindId {
        KindId {
            group: self.position,
            kind,
        }
    }
}

fn read_index(bytes: &[u8]) -> Option<Vec<Group>> {
    let index: format::Index = manifix_json::from_slice(bytes).ok()?;
    let mut groups = Vec::new();
    for (name, kinds) in index {
        groups.push(Group {
            name,
            kinds,
            position: groups.len(),
            pack: OnceLock::new(),
        });
    }
    Some(groups)
}

impl Pack {
    fn read(bytes: &[u8]) -> Option<Self> {
        let (schema, descriptions) = str::from_utf8(bytes).ok()?.split_once('\n')?;
        Some(Self {
            schema: Schema::from_pack(schema.as_bytes()).ok()?,
            descriptions: descriptions.to_owned(),
        })
    }
}

#[cfg(all(test, feature = "bundled"))]
mod tests;
