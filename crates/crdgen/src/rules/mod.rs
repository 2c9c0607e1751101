//! The rules on Go types, a file to each. A file has the rule's explanation, a `Fault` type whose `message` holds all
//! of its sentences, and its fixes.

mod fixes;

pub(crate) mod bad_marker;
pub(crate) mod duplicate_type;
pub(crate) mod float_field;
mod go_syntax;
pub(crate) mod marker_mismatch;
pub(crate) mod misplaced_marker;
pub(crate) mod missing_json_tag;
pub(crate) mod misspelt_marker;
pub(crate) mod recursive_type;
pub(crate) mod storage_version;
pub(crate) mod type_too_large;
pub(crate) mod unknown_import;
pub(crate) mod unknown_type;
pub(crate) mod unsupported_type;

use manifix_diagnostic::Rule;

/// Their examples are Go, as it might be pasted.
pub static RULES: &[&Rule] = &[
    &go_syntax::RULE,
    &duplicate_type::RULE,
    &unknown_type::RULE,
    &unknown_import::RULE,
    &unsupported_type::RULE,
    &float_field::RULE,
    &missing_json_tag::RULE,
    &recursive_type::RULE,
    &type_too_large::RULE,
    &bad_marker::RULE,
    &marker_mismatch::RULE,
    &misspelt_marker::RULE,
    &misplaced_marker::RULE,
    &storage_version::RULE,
];
