//! Custom resources, judged by their CRDs as the API server judges them, and the parts of a CRD that need the same
//! machinery: its patterns, defaults and CEL rules. Never reasons about indentation.

mod catalog;
mod cel;
mod constraints;
mod formats;
mod lower;
pub mod pattern;
mod props;
mod rules;
mod shape;
mod validator;
mod violation;

pub use catalog::{Catalog, is_definition};
pub use props::{Props, first_sentence};
pub use rules::RULES;
pub use rules::crd_too_large::{APPLY_LIMIT, applied_size, size_warning};
pub use validator::Validator;
pub use violation::{Problem, Step, Violation};
