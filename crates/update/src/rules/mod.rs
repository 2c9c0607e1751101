//! The rules, a file to each, with all of their sentences. None has an example, because that would take two files.

pub(crate) mod breaking_crd_change;
pub(crate) mod immutable_field;
pub(crate) mod keyless_item;
pub(crate) mod leftover_field;
pub(crate) mod stale_export;

use manifix_diagnostic::Rule;

pub static RULES: &[&Rule] = &[
    &immutable_field::RULE,
    &leftover_field::RULE,
    &stale_export::RULE,
    &breaking_crd_change::RULE,
];
