//! One version.

use std::cmp::Ordering;
use std::fmt;

#[derive(Clone, Debug, Default)]
pub struct Version {
    pub(super) major: u64,
    pub(super) minor: u64,
    pub(super) patch: u64,
    pub(super) prerelease: String,
    pub(super) metadata: String,
}

impl Version {
    pub(super) fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self {
            major,
            minor,
            patch,
            ..Self::default()
        }
    }

    /// It takes a `v`, leading zeros, and a version without its minor or patch number.
    pub fn parse(text: &str) -> Option<Self> {
        let (numbers, mut version) = Self::split_off_labels(text)?;
        let mut parts = numbers.split('.');
        for number in [&mut version.major, &mut version.minor, &mut version.patch] {
            *number = parts.next().map_or(Some(0), parse_number)?;
        }
        parts.next().is_none().then_some(version)
    }

    /// The numbers of `text` as they are written, and a version with only its prerelease and its metadata.
    pub(super) fn split_off_labels(text: &str) -> Option<(&str, Self)> {
        let is_label =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let has_leading_zero = |part: &str| part.len() > 1 && part.starts_with('0') && is_digits(part);
        let mut numbers = text.strip_prefix('v').unwrap_or(text);
        let mut version = Self::default();
        for (mark, labels) in [('+', &mut version.metadata), ('-', &mut version.prerelease)] {
            if let Some((before, after)) = numbers.split_once(mark) {
                if !after.split('.').all(is_label) {
                    return None;
                }
                (numbers, *labels) = (before, after.into());
            }
        }
        let is_valid = !version.prerelease.split('.').any(has_leading_zero);
        is_valid.then_some((numbers, version))
    }

    /// Metadata does not count, and a prerelease comes before its release.
    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let numbers = |version: &Self| {
            (
                version.major,
                version.minor,
                version.patch,
                version.prerelease.is_empty(),
            )
        };
        numbers(self)
            .cmp(&numbers(other))
            .then_with(|| self.labels().cmp(other.labels()))
    }

    /// Numbers come before words, as `Ok` does before `Err`.
    fn labels(&self) -> impl Iterator<Item = Result<u64, &str>> {
        self.prerelease.split('.').map(|label| parse_number(label).ok_or(label))
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn parse_number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| is_digits(text))
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.major, self.minor, self.patch)?;
        for (mark, labels) in [('-', &self.prerelease), ('+', &self.metadata)] {
            if !labels.is_empty() {
                write!(formatter, "{mark}{labels}")?;
            }
        }
        Ok(())
    }
}
