//! Why a query got no result, and how the page words that.

use std::fmt;

use super::Asset;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// The download failed or timed out.
    Unavailable(Asset),
    /// The host does not have the file, as happens when a new release replaces this one.
    NotFound(Asset),
    Damaged(Asset),
    Crashed,
    TimedOut,
}

impl Failure {
    /// Whether the worker died or was stopped during the query.
    pub(super) fn is_lost_worker(self) -> bool {
        matches!(self, Self::Crashed | Self::TimedOut)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unavailable(asset) => write!(f, "The {asset} could not be downloaded."),
            Self::NotFound(asset) => {
                write!(
                    f,
                    "The {asset} could not be downloaded. The site may have been updated: reload the page."
                )
            }
            Self::Damaged(asset) => write!(f, "The {asset} arrived damaged."),
            Self::Crashed => write!(f, "The checker crashed on this text."),
            Self::TimedOut => write!(f, "The checker took too long over this text and was stopped."),
        }
    }
}
