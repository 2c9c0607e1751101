use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A minor release of Kubernetes, such as 1.34.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Version {
    minor: u8,
}

#[derive(Debug, thiserror::Error)]
#[error("Kubernetes `{0}` is not supported; choose one from {oldest} to {newest}", oldest = Version::OLDEST, newest = Version::NEWEST)]
pub struct UnknownVersion(String);

impl Version {
    pub const OLDEST: Self = Self::v1(21);
    pub const NEWEST: Self = Self::v1(37);

    /// Any release, with a pack or without.
    pub const fn v1(minor: u8) -> Self {
        Self { minor }
    }

    pub fn minor(self) -> u8 {
        self.minor
    }

    /// The releases that have a pack, oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (Self::OLDEST.minor..=Self::NEWEST.minor).map(Self::v1)
    }

    /// Reads `1.34`, and also `v1.34.3` as `kubectl version` prints it.
    fn read(text: &str) -> Option<Self> {
        let rest = text.strip_prefix('v').unwrap_or(text).strip_prefix("1.")?;
        rest.split('.').next()?.parse().ok().map(Self::v1)
    }
}

/// Takes only the releases that have a pack.
impl FromStr for Version {
    type Err = UnknownVersion;

    fn from_str(text: &str) -> Result<Self, UnknownVersion> {
        let has_pack = |version: &Self| (Self::OLDEST..=Self::NEWEST).contains(version);
        Self::read(text)
            .filter(has_pack)
            .ok_or_else(|| UnknownVersion(text.to_owned()))
    }
}

/// Takes any release: packs name the ones in which kinds came and went.
impl TryFrom<String> for Version {
    type Error = UnknownVersion;

    fn try_from(text: String) -> Result<Self, UnknownVersion> {
        Self::read(&text).ok_or(UnknownVersion(text))
    }
}

impl From<Version> for String {
    fn from(version: Version) -> Self {
        version.to_string()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "1.{}", self.minor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_what_kubectl_prints_and_only_supported_releases() {
        assert_eq!("v1.34.3".parse::<Version>().unwrap(), Version::v1(34));
        for text in ["1.20", "1.99", "2.30", "1.", "latest"] {
            assert!(
                text.parse::<Version>()
                    .unwrap_err()
                    .to_string()
                    .contains("from 1.21 to 1.37")
            );
        }
    }
}
