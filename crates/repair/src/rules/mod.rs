//! The rules that only the search can detect, a file to each.
//!
//! A file holds the rule's explanation, its examples, and functions that word its messages and fix titles from typed
//! data. The search calls those functions. Nothing here calls the search.

use manifix_diagnostic::Rule;

pub(crate) mod bad_punctuation;
pub(crate) mod bad_separator;
pub(crate) mod bad_whitespace;
pub(crate) mod former_field;
pub(crate) mod line_break;
pub(crate) mod lost_indentation;
pub(crate) mod misplaced_field;
pub(crate) mod missing_bar;
pub(crate) mod missing_dash;
pub(crate) mod missing_parent;
pub(crate) mod needless_parent;
pub(crate) mod over_indented;
pub(crate) mod stray_dash;
pub(crate) mod stray_text;
pub(crate) mod under_indented;

pub static RULES: &[&Rule] = &[
    &under_indented::RULE,
    &over_indented::RULE,
    &lost_indentation::RULE,
    &misplaced_field::RULE,
    &former_field::RULE,
    &missing_dash::RULE,
    &stray_dash::RULE,
    &missing_parent::RULE,
    &needless_parent::RULE,
    &missing_bar::RULE,
    &bad_whitespace::RULE,
    &bad_punctuation::RULE,
    &bad_separator::RULE,
    &line_break::RULE,
    &stray_text::RULE,
];
