//! Places in files, diagnostics, fixes and text edits. Knows neither YAML, Go nor Kubernetes.

mod diagnostic;
mod edit;
mod file;
mod line_index;
pub mod report;
mod rule;
mod rule_code;
mod source_map;
mod span;
#[cfg(feature = "terminal")]
pub mod terminal;
#[cfg(feature = "typescript")]
pub mod typescript;
pub mod wording;

pub use diagnostic::{Diagnostic, FileDiagnostic, Fix, Label, Severity};
pub use edit::{Edit, Patch};
pub use file::{FileId, FileSpan, Files};
pub use line_index::{LineIndex, Position};
pub use rule::{Rule, RuleId};
pub use rule_code::RuleCode;
pub use source_map::{Place, SourceMap};
pub use span::Span;
