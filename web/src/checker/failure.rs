use std::fmt;

use super::Asset;

/// Why a request got no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Unavailable(Asset),
    /// The host no longer has it, as happens when a new release replaces this one.
    Gone(Asset),
    Damaged(Asset),
    Crashed,
    Stuck,
}

impl Failure {
    /// Whether the worker was lost in mid-request.
    pub(super) fn is_lost_worker(self) -> bool {
        matches!(self, Self::Crashed | Self::Stuck)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unavailable(asset) => write!(f, "The {asset} could not be downloaded."),
            Self::Gone(asset) => {
                write!(
                    f,
                    "The {asset} could not be downloaded. The site may have been updated: reload the page."
                )
            }
            Self::Damaged(asset) => write!(f, "The {asset} arrived damaged."),
            Self::Crashed => write!(f, "The checker crashed on this text."),
            Self::Stuck => write!(f, "The checker took too long over this text and was stopped."),
        }
    }
}
