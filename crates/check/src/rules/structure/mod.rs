//! What stops kubectl or the server from decoding an object at all, and what the schema alone can tell.

pub(crate) mod invalid_enum;
pub(crate) mod kind;
pub(crate) mod missing_field;
pub(crate) mod not_checked;
pub(crate) mod syntax;
pub(crate) mod unknown_field;
pub(crate) mod unknown_kind;
mod unserved_version;
pub(crate) mod wrong_type;

/// These rules have no hooks, because the walk calls them itself. So this list stands in for `family!`.
pub(super) static RULES: &[&manifix_diagnostic::Rule] = &[
    &syntax::RULE,
    &unknown_field::RULE,
    &wrong_type::RULE,
    &missing_field::RULE,
    &invalid_enum::RULE,
    &unknown_kind::RULE,
    &unserved_version::RULE,
    &not_checked::RULE,
];
