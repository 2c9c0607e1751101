//! Turns the findings of a broken manifest into diagnostics with fixes.
//!
//! This is the only crate that reasons about indentation. It splices text, and never reprints a document.
//!
//! # From findings to diagnostics
//!
//! One mistake often causes several findings, none of them on the line to edit. So [`diagnose`] searches for the
//! cheapest edits after which the text checks clean, and reports the mistakes that those edits undo.
//!
//! 1. `cleanup/` undoes what keeps the text from being split into documents and lines: Markdown fences, shell
//!    commands, a bad `---`, lost line breaks.
//! 2. `layout/` finds the likeliest ways to nest each document's lines. Its module docs work through an example.
//! 3. `candidates/` takes the findings that a layout leaves, and proposes edits for each: rename, quote, reshape, move
//!    or migrate. It tries each with the real checker (`checker.rs`), and ranks them by what they gain
//!    (`assessment.rs`).
//! 4. `search.rs` runs these steps, adds up the cost of each repair, and picks the cheapest.
//! 5. `rivals.rs` takes "sure" away from each fix that a repair of nearly the same cost disagrees with.
//!
//! A document that has only warnings takes step 3 alone. One that has many faults takes steps 2 to 5 once for each of
//! its parts (`parts/`). `manifix-gate` reviews the sure fixes afterwards.
//!
//! Every price is in `costs.rs`. Every sentence is in `rules/` or `wording/`, which know nothing of the search.
//! `splice.rs` and `fragment.rs` make the edits that move or add whole entries.
//!
//! # Glossary
//!
//! | Term | Meaning |
//! |---|---|
//! | Finding | One thing that the checker objects to, with its typed [`Cause`] |
//! | Reading | One line as it is written, or with its punctuation corrected |
//! | Layout | One way to nest all the lines of a document, without changing their order |
//! | Candidate | Edits that may resolve one finding, and their cost |
//! | Repair | A whole proposal for a document: a layout, and the best candidates for what it leaves |
//! | Fix | Edits that are offered to the user, under a title. A *sure* fix may be applied without review |
//! | Cost | How unlikely something is. The lowest wins |
//! | Penalty | A cost for something that is allowed but seldom meant, such as a key with no value |
//! | Gain | The cost of the findings that a candidate resolves, less its own cost and that of new findings |
//! | Free-form map | A map that takes any key, such as `labels`. An *object* has a fixed set of fields |
//! | Header | The `apiVersion` and `kind` of an object |

mod assessment;
mod candidates;
mod checker;
mod cleanup;
mod conventions;
mod costs;
mod fragment;
mod layout;
mod parts;
mod repair;
mod rivals;
mod rules;
mod search;
mod splice;
mod wording;

pub use rules::RULES;

use manifix_check::{Checker, Finding};
use manifix_diagnostic::{Diagnostic, Severity, Span};
use manifix_yaml::Document;

use checker::CandidateChecker;

/// Turns the `findings` of one `document` into one diagnostic for each cause, with its fixes.
pub fn diagnose(checker: &Checker, document: &str, findings: Vec<Finding>) -> Vec<Diagnostic> {
    if !findings.iter().any(search::may_have_repair) {
        return findings.iter().map(Finding::to_diagnostic).collect();
    }
    let has_mistakes = findings.iter().any(search::is_mistake);
    let is_refused = findings.iter().any(|finding| finding.severity() == Severity::Error);
    // The search checks the text again, and a long document need not hold its findings twice.
    drop(findings);
    let candidate_checker = CandidateChecker::new(checker, document);
    let diagnostics = if has_mistakes {
        search::diagnose_errors(&candidate_checker, document)
    } else {
        search::diagnose_document(&candidate_checker, document)
    };
    // The verdict is the checker's. A search that works on excerpts must not turn a refusal into a pass.
    if is_refused && !diagnostics.iter().any(Diagnostic::is_error) {
        let parsed = Document::parse(document, Span::new(0, document.len()));
        return checker.check(&parsed).iter().map(Finding::to_diagnostic).collect();
    }
    diagnostics
}
