//! Kubernetes versions, and which of them are supported.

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

    /// Kubernetes 1.`minor`, whether it has a pack or not.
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
    fn parse_any(text: &str) -> Option<Self> {
        let numbers = text.strip_prefix('v').unwrap_or(text);
        let minor = numbers.strip_prefix("1.")?.split('.').next()?;
        minor.parse().ok().map(Self::v1)
    }

    fn has_pack(self) -> bool {
        (Self::OLDEST..=Self::NEWEST).contains(&self)
    }
}

/// Takes only the releases that have a pack.
impl FromStr for Version {
    type Err = UnknownVersion;

    fn from_str(text: &str) -> Result<Self, UnknownVersion> {
        match Self::parse_any(text) {
            Some(version) if version.has_pack() => Ok(version),
            _ => Err(UnknownVersion(text.to_owned())),
        }
    }
}

/// For serde. It takes any release, because packs name those in which kinds were added and removed.
impl TryFrom<String> for Version {
    type Error = UnknownVersion;

    fn try_from(text: String) -> Result<Self, UnknownVersion> {
        Self::parse_any(&text).ok_or(UnknownVersion(text))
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
