//! The wording that belongs to no single rule of this crate. A rule's own messages and titles are in its file.

mod message;
mod phrases;
pub(crate) mod titles;

pub(crate) use message::Message;
pub(crate) use phrases::{Parent, Subject};

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Fix, RuleCode, Severity};
use manifix_yaml::Entry;

/// An `unknown-field` diagnostic for a misspelt `apiVersion` or `kind`.
///
/// That rule is the checker's. But it cannot call a field unknown before it knows the object's type, so it only
/// reports that the header is missing.
pub(crate) fn misspelt_header_key(entry: Entry, meant: &str) -> Diagnostic {
    let message = format!("{} must be spelt {}.", backticked(entry.name()), backticked(meant));
    Diagnostic::new(Severity::Error, RuleCode::UnknownField, entry.key.span(), message)
}

/// Adds `fix` to the diagnostic's list, unless the user could not tell it from one that is listed.
///
/// Different edits can have one title, such as "Add the dash" on one line and on three. This only decides what is
/// shown. Which fix comes first, and whether it is sure, never depends on a title.
pub(crate) fn list_fix_once(diagnostic: &mut Diagnostic, fix: Fix) {
    if diagnostic.fixes.iter().all(|listed| listed.title != fix.title) {
        diagnostic.fixes.push(fix);
    }
}
