//! Validates custom resources against their CRDs as the API server does. It also checks the parts of a CRD that need
//! the same machinery: its patterns, defaults and CEL rules. `expressions` compiles those rules, and the CEL in
//! admission policies, webhooks and device selectors.
//!
//! A CRD is read into the model of `manifix_crd`, and three things are compiled from that:
//!
//! - `lower` makes the types of `manifix_schema`, which the structure walk, repair and completion use;
//! - `constraints` makes a `jsonschema` validator for the limits on values;
//! - `cel` makes a program of each CEL rule.
//!
//! [`Validator`] works on plain data and yields [`FieldError`]s. `rules` turns those into findings in the text.

mod cel;
mod constraints;
mod correlation;
mod defaulting;
mod description;
mod error;
mod expressions;
mod formats;
mod installed;
mod lower;
mod rules;
mod structural;
mod update;
mod validator;
mod wording;

pub use description::first_sentence;
pub use error::{FieldError, PathSegment};
pub use expressions::{RuleFault, Written, faults_of_rules};
pub use installed::{InstalledCrds, is_definition};
pub use manifix_goregex as pattern;
pub use rules::crd_too_large::{SizeRemedy, size_warning};
pub use rules::{RULES, cases};
pub use update::UpdateValidator;
pub use validator::Validator;
