//! The packs of all supported versions, compiled in.

use crate::Version;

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
