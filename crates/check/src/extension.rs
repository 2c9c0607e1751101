//! Lets rules that need heavy libraries live in another crate, which a build can then leave out.

use manifix_diagnostic::{Rule, RuleCode};
use manifix_schema::{Kind, Schema};
use manifix_yaml::Node;

use crate::Finding;
use crate::rules::structure;

/// Further rules, which a [`Checker`](crate::Checker) runs after its own.
pub trait Extension: Send + Sync {
    /// Runs on each object of a known kind. `is_error_free` says that this crate's rules found no error in it.
    /// A finding on a span that already has an error is dropped, unless it is a missing field or a broken CEL rule.
    fn check<'a>(&self, schema: &'a Schema, object: Node<'a>, kind: &'a Kind, is_error_free: bool) -> Vec<Finding<'a>>;
}

/// One of this crate's rules, for an extension to report under.
///
/// # Panics
///
/// If there is no such rule.
pub fn rule(code: RuleCode) -> &'static Rule {
    crate::rules()
        .find(|rule| rule.code == code)
        .expect("extensions name only rules that exist")
}

/// The `missing-field` finding for a `parent` that needs the field `name`.
pub fn missing_field<'a>(parent: Node<'a>, name: &str) -> Finding<'a> {
    structure::missing_field::finding(parent, name, Vec::new())
}
