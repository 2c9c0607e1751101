use std::fmt;

use manifix_check::wording::code;
use serde::{Deserialize, Serialize};

/// Something that the source leaves out, and what was taken for it. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Assumption {
    /// There is no `+groupName` marker.
    Group { group: String },
    /// There is no package clause, or it names no version.
    Version { version: String },
    /// No struct embeds `TypeMeta` and `ObjectMeta`, so a kind was made from the type `from`.
    Kind { kind: String, from: String, status: Option<String> },
    /// A package is used but not imported.
    Import { alias: String, path: String },
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Group { group } => write!(f, "The group is {}.", code(group)),
            Self::Version { version } => write!(f, "The version is {}.", code(version)),
            Self::Kind { kind, from, status } => {
                let status = status.as_deref().map(|status| format!(" and {}", code(status))).unwrap_or_default();
                write!(f, "The kind is {}, made from {}{status}.", code(kind), code(from))
            }
            Self::Import { alias, path } => write!(f, "{} is {}.", code(alias), code(path)),
        }
    }
}
