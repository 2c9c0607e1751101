//! The state of the playground as drafts and share links hold it.
//!
//! Every later release has to read this format. A field with a default may be added. Any other change needs a new
//! `VERSION`, and a reader for the old one.

mod link;

use std::fmt;

use manifix_filetype::Language;
use manifix_protocol::{Options, RenderOptions};
use manifix_schema::Version;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

pub use self::link::{LinkTooLong, MAX_UNPACKED_BYTES};
use crate::json::to_json;

const VERSION: u32 = 1;
/// How many tabs each mode may have. Each is an editor in memory and a part of every save. Further files are left out
/// with a notice, and a stored state with more is not opened.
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
    /// For a chart or an overlay among `manifests`.
    pub render: RenderOptions,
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
    pub mark: Option<ByteOrderMark>,
}

/// The byte order mark that a file came with, and so the encoding that it is saved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ByteOrderMark {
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

/// The version is outside the state, so that it can be read however the state changes.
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
        let Stored::<IgnoredAny> { version, .. } = manifix_json::from_str(json).map_err(|_| Unreadable::Damaged)?;
        if version > VERSION {
            return Err(Unreadable::TooNew);
        }
        let Stored::<Self> { state, .. } = manifix_json::from_str(json).map_err(|_| Unreadable::Damaged)?;
        if state.manifests.files.len() > MAX_TABS || state.sources.files.len() > MAX_TABS {
            return Err(Unreadable::TooLarge);
        }
        Ok(state)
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

    /// Whether the two differ only in the mode, the active tab, the output that is shown and the version of Kubernetes.
    pub(crate) fn has_same_work_as(&self, other: &Self) -> bool {
        let has_same_files = self.manifests.files == other.manifests.files && self.sources.files == other.sources.files;
        let render = RenderOptions {
            project: other.render.project.clone(),
            ..self.render.clone()
        };
        has_same_files && render == other.render && self.options == other.options && self.resource == other.resource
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
        let too_many_tabs = Snapshot {
            manifests,
            ..Snapshot::default()
        };
        assert_eq!(Snapshot::from_json(&too_many_tabs.to_json()), Err(Unreadable::TooLarge));
    }
}
