use std::fmt;

use manifix_schema::Version;

/// Why a request got no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    WorkerUnavailable,
    PackUnavailable(Version),
    PackDamaged(Version),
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
            Self::WorkerUnavailable => write!(f, "The checker could not be downloaded."),
            Self::PackUnavailable(version) => write!(f, "The schemas of Kubernetes {version} could not be downloaded."),
            Self::PackDamaged(version) => write!(f, "The schemas of Kubernetes {version} arrived damaged."),
            Self::Crashed => write!(f, "The checker crashed on this text."),
            Self::Stuck => write!(f, "The checker took too long over this text and was stopped."),
        }
    }
}
