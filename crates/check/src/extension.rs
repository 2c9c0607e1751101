//! Lets rules that need heavy libraries live in another crate, which a build can then leave out.

use manifix_diagnostic::{Rule, RuleCode};
use manifix_schema::{Kind, Schema};
use manifix_yaml::Node;

use crate::Finding;
use crate::rules::structure;

pub trait Extension: Send + Sync {
    /// Runs on each object of a known kind, after this crate's rules. `is_sound` says that they found no error in it.
    /// A finding at a spot that already has an error is dropped, unless it is a missing field or a broken CEL rule.
    fn check<'a>(&self, schema: &'a Schema, object: Node<'a>, kind: &'a Kind, is_sound: bool) -> Vec<Finding<'a>>;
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

pub fn missing_field<'a>(parent: Node<'a>, name: &str) -> Finding<'a> {
    structure::missing_field::finding(parent, name, Vec::new())
}
