//! The packs of all supported versions, compiled in.

use crate::{PackedTypes, Schema, Version};

macro_rules! packs {
    ($($minor:literal)*) => { [$(include_bytes!(concat!("../packs/1.", $minor, ".json"))),*] };
}

/// From [`Version::OLDEST`] to [`Version::NEWEST`].
static PACKS: [&[u8]; 17] = packs!(21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37);

/// The pack of `version`, or of the nearest release that has one.
pub fn bundled_pack(version: Version) -> &'static [u8] {
    let nearest = version.clamp(Version::OLDEST, Version::NEWEST);
    let index = nearest.minor() - Version::OLDEST.minor();
    PACKS[usize::from(index)]
}

impl Schema {
    /// The schema in [`bundled_pack`]. A pack ends with its types, one to a line, and those are not read yet.
    pub fn bundled(version: Version) -> Self {
        let pack = str::from_utf8(bundled_pack(version)).expect("a pack is text");
        let (head, types) = pack.split_once(r#""types":["#).expect("a pack has types");
        let without_types = Self::from_pack(format!(r#"{head}"types":[]}}"#).as_bytes());
        let lines = types.lines().filter(|line| !matches!(*line, "" | "]}"));
        Self {
            packed_types: PackedTypes::of_lines(lines.map(|line| line.trim_end_matches(','))),
            ..without_types.expect("the bundled packs are valid")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bundled_schema_has_the_types_of_its_pack() {
        for version in Version::all() {
            let whole = Schema::from_pack(bundled_pack(version)).unwrap();
            let packed = Schema::bundled(version);
            assert_eq!(packed.kinds.len(), whole.kinds.len());
            assert_eq!(packed.type_count(), whole.type_count());
            for id in whole.type_ids() {
                assert_eq!(packed.object_id(id), whole.object_id(id));
                assert_eq!(packed[id], whole[id]);
            }
        }
    }
}
