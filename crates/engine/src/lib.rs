//! The one facade that the command, the page and the npm package call. It does no I/O.
//!
//! A host puts files into a [`Workspace`], and asks it for diagnostics, fixes, help and generated output:
//!
//! ```
//! use manifix_engine::{File, Files, FixOptions, Version, Workspace};
//!
//! let mut workspace = Workspace::bundled(Version::NEWEST);
//! let file = workspace.add(File::new("a.yaml", "apiVersion: v1\nkind: Namespace\nmetadata:\nname: shop\n"));
//! assert_eq!(workspace.check(file)[0].message, "`name` belongs inside `metadata`.");
//!
//! workspace.fix(&[file], FixOptions::default());
//! assert!(workspace.text(file).ends_with("metadata:\n  name: shop\n"));
//! ```
//!
//! `workspace` holds the files. Each of the other modules adds the methods for one job to it.

#[cfg(feature = "full")]
mod actions;
#[cfg(feature = "full")]
mod cache;
mod catalogue;
mod check;
mod cluster;
#[cfg(feature = "full")]
mod definitions;
mod file;
mod fix;
#[cfg(feature = "full")]
mod generate;
#[cfg(feature = "full")]
mod go;
mod help;
#[cfg(feature = "full")]
mod kustomizations;
#[cfg(feature = "full")]
mod layout;
mod memo;
#[cfg(feature = "full")]
mod project;
mod rules;
mod secrets;
#[cfg(feature = "full")]
mod update;
#[cfg(feature = "full")]
mod words;
mod workspace;

pub use check::{FileReport, ObjectCounts, skip_reason};
pub use file::{File, Role};
pub use fix::{Applied, FixOptions, Fixed, FixedText, Stop};
pub use manifix_assist::{Assistant, answer};
pub use manifix_catalogue::FileError as CatalogueFileError;
pub use manifix_check::{Case, Content};
pub use manifix_descriptions::Descriptions;
#[cfg(feature = "native")]
pub use manifix_diagnostic::terminal;
pub use manifix_diagnostic::{
    Diagnostic, FileDiagnostic, FileId, FileSpan, Files, LineIndex, Place, Rule, RuleCode, Severity, report,
};
pub use manifix_filetype::{
    CHART_NAME, KUSTOMIZATION_NAMES, Language, describes_its_folder, is_checked_in_folders, is_data, is_template,
};
pub use manifix_schema::{PackError, Version};
pub use rules::{MAX_TEXT_BYTES, cases, rule, rules};
pub use workspace::Workspace;
#[cfg(feature = "full")]
pub use {
    definitions::{CRD_API_VERSION, CrdReport},
    generate::{ChartFile, CrdName, Generated, GeneratedDocument, chart_for_template},
    manifix_check::applied::APPLY_LIMIT,
    manifix_crdgen::{Assumption, Options as CrdOptions, SourceFile},
    manifix_operator::{DEFAULT_ROLE_NAME, Project as OperatorProject, Scaffold, ScaffoldError, ownable_kinds},
    project::{ChartOptions, Project, ProjectKind, Rendered, UsedFile, WantedPath},
    rules::go_rules,
    secrets::{ProjectText, ProjectTexts},
    update::UpdateCounts,
};
