//! The state of the playground as drafts and share links hold it.
//!
//! This format is for ever. Add a field with a default; anything else needs a new `VERSION` and a reader for the old.

mod link;
mod secrets;

use std::fmt;

use manifix_protocol::Options;
use manifix_schema::Version;
use serde::{Deserialize, Serialize};

pub use self::link::{LinkTooLong, MAX_UNPACKED_BYTES};
use crate::json::to_json;

const VERSION: u32 = 1;
/// For each mode.
pub(crate) const MAX_TABS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    pub mode: Mode,
    /// Without it, the newest.
    pub k8s: Option<Version>,
    /// The tabs of [`Mode::Manifest`].
    pub manifests: Tabs,
    /// The tabs of [`Mode::Crd`]: Go files and samples, told apart by their names.
    pub sources: Tabs,
    /// The custom resource that is checked against the generated CRD.
    pub resource: String,
    pub options: Options,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Manifest,
    Crd,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tabs {
    pub files: Vec<Document>,
    pub active: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub name: String,
    pub text: String,
    /// Whether the file was opened with CRLF line ends, and so is saved with them.
    #[serde(default)]
    pub crlf: bool,
}

impl Document {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.to_owned(), crlf: text.contains("\r\n") }
    }
}

/// Why a stored state cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Damaged,
    TooNew,
    TooLarge,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged => write!(f, "it is damaged or was cut short"),
            Self::TooNew => write!(f, "it was made by a newer release of manifix"),
            Self::TooLarge => write!(f, "it holds more than {} MiB or {MAX_TABS} files", MAX_UNPACKED_BYTES >> 20),
        }
    }
}

/// The version comes first, so that it can be read whatever becomes of the rest.
#[derive(Serialize, Deserialize)]
struct Stored<State> {
    version: u32,
    state: State,
}

impl Snapshot {
    pub fn to_json(&self) -> String {
        to_json(&Stored { version: VERSION, state: self })
    }

    pub fn from_json(json: &str) -> Result<Self, Unreadable> {
        let Stored { version, state: serde::de::IgnoredAny } =
            serde_json::from_str(json).map_err(|_| Unreadable::Damaged)?;
        if version > VERSION {
            return Err(Unreadable::TooNew);
        }
        let Stored::<Self> { state, .. } = serde_json::from_str(json).map_err(|_| Unreadable::Damaged)?;
        let fits = state.manifests.files.len().max(state.sources.files.len()) <= MAX_TABS;
        fits.then_some(state).ok_or(Unreadable::TooLarge)
    }

    /// Puts a comment in place of each Secret, and tells whether there was one.
    pub fn remove_secrets(&mut self) -> bool {
        let files = self.manifests.files.iter_mut().chain(&mut self.sources.files);
        let texts = files.filter(|file| !is_go(&file.name)).map(|file| &mut file.text).chain([&mut self.resource]);
        texts.fold(false, |found, text| secrets::remove(text) | found)
    }
}

pub(crate) fn is_go(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("go"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the first release wrote it. Never edit it: add a sample for each new version.
    const VERSION_1: &str = include_str!("../../../tests/stored/state-1.json");

    #[test]
    fn reads_version_1() {
        let snapshot = Snapshot::from_json(VERSION_1).unwrap();
        assert_eq!((snapshot.mode, snapshot.k8s), (Mode::Manifest, Some(Version::v1(30))));
        assert_eq!((snapshot.manifests.active, snapshot.manifests.files[1].crlf), (1, true));
        assert_eq!(snapshot.sources.files[0].name, "api/v1/types.go");
        assert_eq!((snapshot.options.group.as_deref(), snapshot.options.max_desc_len), (Some("shop.example"), Some(0)));
        assert_eq!(Snapshot::from_json(&snapshot.to_json()), Ok(snapshot));
    }

    #[test]
    fn fields_may_be_missing_or_unknown() {
        assert_eq!(Snapshot::from_json(r#"{"version":1,"state":{"later":[1]}}"#), Ok(Snapshot::default()));
    }

    #[test]
    fn names_why_it_cannot_read() {
        assert_eq!(Snapshot::from_json(r#"{"version":2,"state":"anything"}"#), Err(Unreadable::TooNew));
        for damaged in ["", "[]", r#"{"state":{}}"#, r#"{"version":1,"state":{"mode":7}}"#, &"[".repeat(100_000)] {
            assert_eq!(Snapshot::from_json(damaged), Err(Unreadable::Damaged));
        }
        let manifests = Tabs { files: vec![Document::new("a", ""); MAX_TABS + 1], active: 0 };
        assert_eq!(
            Snapshot::from_json(&Snapshot { manifests, ..Snapshot::default() }.to_json()),
            Err(Unreadable::TooLarge)
        );
    }
}
