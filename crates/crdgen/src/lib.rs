//! CRDs from Go types, equal to those of controller-gen v0.23.0, and what is wrong with the types.
//!
//! The modules form layers, and each uses only those that are listed before it:
//!
//! 1. Plain data: `options`, `assumption`, `output` and `report`.
//! 2. What is known in advance: `markers`, `plural` and the table in `imported`.
//! 3. `schema`, a schema that may refer to named types, and `imported_schema`, which decodes those of the table.
//! 4. What the files declare: `syntax`, `index`, `resolve`, and the kinds in `root`, `assumed_kinds`, `group_version`
//!    and `kinds`.
//! 5. `rules`, which word the faults, and `check_markers`, which runs those on markers.
//! 6. The steps from a type to its schema: `apply_markers`, `translate`, `expand`, `merge` and `truncate`.
//! 7. `assemble`, which makes a CRD of a kind, `unused_rules`, and `pipeline`, which runs it all. `locate` leads back from
//!    a field of a CRD to its declaration.

mod apply_markers;
mod assemble;
mod assumed_kinds;
mod assumption;
mod check_markers;
mod expand;
mod group_version;
mod imported;
mod imported_schema;
mod index;
mod kinds;
mod locate;
mod markers;
mod merge;
mod options;
mod output;
mod pipeline;
mod plural;
mod report;
mod resolve;
mod root;
mod rules;
mod schema;
mod syntax;
mod translate;
mod truncate;
mod unused_rules;

pub use assumption::Assumption;
pub use imported::{conventional_import, usual_alias};
pub use locate::{FieldPath, locate_fields};
pub use manifix_go::SourceFile;
pub use markers::is_about_kind;
pub use options::Options;
pub use output::{Crd, Form, Generated, Origin};
pub use pipeline::{check, generate};
pub use plural::plural;
pub use rules::RULES;
