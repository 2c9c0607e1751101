//! What is assumed where the source leaves something out.

use std::fmt;

use manifix_diagnostic::wording::backticked;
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
    Kind {
        kind: String,
        from: String,
        status: Option<String>,
    },
    /// A package is used but not imported.
    Import { alias: String, path: String },
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Group { group } => write!(f, "The group is {}.", backticked(group)),
            Self::Version { version } => write!(f, "The version is {}.", backticked(version)),
            Self::Kind { kind, from, status } => {
                write!(f, "The kind is {}, made from {}", backticked(kind), backticked(from))?;
                if let Some(status) = status {
                    write!(f, " and {}", backticked(status))?;
                }
                write!(f, ".")
            }
            Self::Import { alias, path } => write!(f, "{} is {}.", backticked(alias), backticked(path)),
        }
    }
}
