//! Tools for those who write operators: roles from markers, lints on controller code, and a project to start from.
//! Does no I/O.
//!
//! Each layer uses only those before it: `markers` reads RBAC markers, `analysis` works out what the code does,
//! `lints` reports mistakes, `rbac` generates roles, and `scaffold` generates a project.

mod analysis;
mod api_names;
mod finding;
mod lints;
mod markers;
mod rbac;
mod scaffold;
mod syntax;

pub use lints::{RULES, lint};
pub use manifix_go::SourceFile;
pub use rbac::{DEFAULT_ROLE_NAME, Rbac, rbac};
pub use scaffold::{Project, Scaffold, ScaffoldError, ownable_kinds, project_roles, scaffold};
