//! For those who write operators: roles from markers, lints on controller code, and a project to start from.
//! Does no I/O.

mod analysis;
mod lints;
mod rbac;
mod scaffold;

pub use lints::{RULES, lint};
pub use manifix_go::SourceFile;
pub use rbac::{DEFAULT_ROLE_NAME, Rbac, rbac};
pub use scaffold::{Project, Scaffold, ScaffoldError, ownable_kinds, project_roles, scaffold};

use manifix_diagnostic::Diagnostic;
use manifix_go::Parts;

/// Diagnostics of the parts of some files, as those of the files, from first to last.
fn in_order(parts: &Parts, found: impl IntoIterator<Item = (usize, Diagnostic)>) -> Vec<(usize, Diagnostic)> {
    let mut found: Vec<_> = found.into_iter().map(|it| parts.trace(it)).collect();
    found.sort_by_key(|(file, diagnostic)| (*file, diagnostic.span));
    found
}
