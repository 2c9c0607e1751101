//! The state of the playground as drafts and share links hold it.
//!
//! This format is for ever. Add a field with a default; anything else needs a new `VERSION` and a reader for the old.

mod link;

use std::fmt;

use manifix_filetype::Language;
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
    /// Whether each LF in `text` stands for CRLF. Without it, `text` has its line ends as they are.
    #[serde(default)]
    pub crlf: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
}

/// The byte order mark that a file came with, and so the encoding that it is saved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    #[serde(rename = "utf-8")]
    Utf8,
    #[serde(rename = "utf-16le")]
    Utf16Little,
    #[serde(rename = "utf-16be")]
    Utf16Big,
}

impl Document {
    pub fn new(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            text: text.to_owned(),
            crlf: false,
            mark: None,
        }
    }

    /// The text with the line ends that it came with.
    pub(crate) fn content(&self) -> String {
        if self.crlf {
            self.text.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            self.text.clone()
        }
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
            Self::TooLarge => write!(
                f,
                "it holds more than {} MiB or {MAX_TABS} files",
                MAX_UNPACKED_BYTES >> 20
            ),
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
        to_json(&Stored {
            version: VERSION,
            state: self,
        })
    }

    pub fn from_json(json: &str) -> Result<Self, Unreadable> {
        let Stored {
            version,
            state: serde::de::IgnoredAny,
        } = serde_json::from_str(json).map_err(|_| Unreadable::Damaged)?;
        if version > VERSION {
            return Err(Unreadable::TooNew);
        }
        let Stored::<Self> { state, .. } = serde_json::from_str(json).map_err(|_| Unreadable::Damaged)?;
        let fits = state.manifests.files.len().max(state.sources.files.len()) <= MAX_TABS;
        fits.then_some(state).ok_or(Unreadable::TooLarge)
    }

    /// The name of the tab that it shows.
    pub(crate) fn title(&self) -> &str {
        let tabs = if self.mode == Mode::Crd {
            &self.sources
        } else {
            &self.manifests
        };
        tabs.files.get(tabs.active).map_or("untitled", |file| &file.name)
    }

    /// Whether the two differ only in how they are looked at: the mode, the tab and the version of Kubernetes.
    pub(crate) fn has_work_of(&self, other: &Self) -> bool {
        let has_files = self.manifests.files == other.manifests.files && self.sources.files == other.sources.files;
        has_files && self.options == other.options && self.resource == other.resource
    }
}

pub(crate) fn is_go(name: &str) -> bool {
    Language::of_name(name) == Some(Language::Go)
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
        assert_eq!(
            (snapshot.options.group.as_deref(), snapshot.options.max_desc_len),
            (Some("shop.example"), Some(0))
        );
        assert_eq!(Snapshot::from_json(&snapshot.to_json()), Ok(snapshot));
    }

    #[test]
    fn fields_may_be_missing_or_unknown() {
        assert_eq!(
            Snapshot::from_json(r#"{"version":1,"state":{"later":[1]}}"#),
            Ok(Snapshot::default())
        );
    }

    #[test]
    fn names_why_it_cannot_read() {
        assert_eq!(
            Snapshot::from_json(r#"{"version":2,"state":"anything"}"#),
            Err(Unreadable::TooNew)
        );
        for damaged in [
            "",
            "[]",
            r#"{"state":{}}"#,
            r#"{"version":1,"state":{"mode":7}}"#,
            &"[".repeat(100_000),
        ] {
            assert_eq!(Snapshot::from_json(damaged), Err(Unreadable::Damaged));
        }
        let manifests = Tabs {
            files: vec![Document::new("a", ""); MAX_TABS + 1],
            active: 0,
        };
        assert_eq!(
            Snapshot::from_json(
                &Snapshot {
                    manifests,
                    ..Snapshot::default()
                }
                .to_json()
            ),
            Err(Unreadable::TooLarge)
        );
    }
}
