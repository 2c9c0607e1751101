//! Finds the cheapest explanation of a broken manifest, and the edits that mend it.
//! The only code that reasons about indentation. It splices text, and never reprints a document.

mod costs;
mod explain;
mod fragment;
mod framing;
mod judge;
mod layout;
mod mend;
mod rules;
mod splice;
mod usage;

pub use rules::RULES;

use manifix_check::{Cause, Checker, Finding};
use manifix_diagnostic::Diagnostic;

use judge::Judge;

/// Turns the `findings` of one `document` into one diagnostic for each cause, with its fixes.
pub fn diagnose(checker: &Checker, document: &str, findings: Vec<Finding>) -> Vec<Diagnostic> {
    let has_errors = findings.iter().any(|finding| finding.is_error());
    if !has_errors && findings.iter().all(|finding| matches!(finding.cause, Cause::Other)) {
        return findings.into_iter().map(|finding| finding.to_diagnostic()).collect();
    }
    let judge = Judge::new(checker, document);
    if has_errors {
        explain::document(&judge, document)
    } else {
        mend::rank(&judge, document).diagnostics
    }
}
