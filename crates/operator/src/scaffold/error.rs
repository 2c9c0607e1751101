//! Why a project cannot be generated.

use manifix_diagnostic::Diagnostic;
use manifix_diagnostic::wording::backticked;
use manifix_go::{File, SourceFile};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScaffoldError {
    /// A name is not allowed, or the parts of the project do not fit together.
    #[error("{0}")]
    Project(String),
    /// The first error in the text at `index` of [`Project::types`](crate::Project::types).
    #[error("{}", diagnostic.message)]
    Types { index: usize, diagnostic: Box<Diagnostic> },
}

impl ScaffoldError {
    /// Such as "The version `1` must be like `v1`." `problem` is the rest of the sentence, without its full stop.
    pub(super) fn bad_name(noun: &str, name: &str, problem: &str) -> Self {
        Self::Project(format!("The {noun} {} {problem}.", backticked(name)))
    }

    /// For an error in Go that the scaffold wrote, where a span would mean nothing to the user.
    pub(super) fn in_generated(file: &SourceFile, message: &str) -> Self {
        Self::Project(format!("In {}: {message}", file.path))
    }

    pub(super) fn no_crd() -> Self {
        Self::Project("The types make no CRD.".into())
    }
}

/// Parses Go that the scaffold wrote. That can fail, because it is made from the user's code.
pub(super) fn parse_generated(file: &SourceFile) -> Result<File<'_>, ScaffoldError> {
    File::parse(file).map_err(|error| ScaffoldError::in_generated(file, &error.message))
}
