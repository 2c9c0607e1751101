//! Runs the real parser and checker on the texts that the search tries, within a budget.

use std::cell::Cell;

use manifix_check::slots::{self, Slot};
use manifix_check::{Checker, Finding};
use manifix_schema::Schema;
use manifix_yaml::{Document, split_documents};

use crate::assessment::Assessment;

/// The search for one document's fixes may check this many times the document's length, so that a keystroke stays
/// quick. Once the budget is spent, errors are still reported, but with fewer fixes or with uncertain ones.
const BUDGET_FACTOR: usize = 40;
/// The least budget in bytes, 1 MiB, so that a short document is searched in full.
const MIN_BUDGET: usize = 1 << 20;
/// The greatest budget in bytes, 16 MiB, which bounds the time spent on a huge document.
const MAX_BUDGET: usize = 16 << 20;

pub(crate) struct CandidateChecker<'a> {
    checker: &'a Checker,
    /// How many more bytes may be checked. Callers ask [`Self::has_budget`] before optional work.
    budget: Cell<usize>,
}

impl<'a> CandidateChecker<'a> {
    pub(crate) fn new(checker: &'a Checker, document: &str) -> Self {
        let budget = document.len().saturating_mul(BUDGET_FACTOR);
        Self {
            checker,
            budget: Cell::new(budget.clamp(MIN_BUDGET, MAX_BUDGET)),
        }
    }

    pub(crate) fn schema(&self) -> &'a Schema {
        self.checker.schema()
    }

    pub(crate) fn has_budget(&self) -> bool {
        self.budget.get() > 0
    }

    /// Charges the budget for one pass over `text`.
    pub(crate) fn charge(&self, text: &str) {
        self.budget.set(self.budget.get().saturating_sub(text.len()));
    }

    pub(crate) fn assess(&self, text: &str) -> Assessment {
        self.with_findings(text, |_, assessment| assessment)
    }

    /// Checks `text`, and calls `inspect` with the result. Findings borrow the parsed tree, so they cannot be returned.
    pub(crate) fn with_findings<T>(&self, text: &str, inspect: impl FnOnce(&[Finding], Assessment) -> T) -> T {
        self.charge(text);
        let mut documents = Vec::new();
        for span in split_documents(text) {
            documents.push(Document::parse(text, span));
        }
        let mut findings = Vec::new();
        for document in &documents {
            findings.extend(self.checker.check(document));
        }
        inspect(&findings, Assessment::new(&documents, &findings))
    }

    /// How many keys of `text` are fields that the schema has in that place.
    pub(crate) fn count_known_fields(&self, text: &str) -> usize {
        let mut count = 0;
        for span in split_documents(text) {
            if let Ok(document) = Document::parse(text, span)
                && let Some(root) = document.root()
            {
                slots::each_key(self.schema(), root, &mut |_, slot| {
                    if slot == Slot::Field {
                        count += 1;
                    }
                });
            }
        }
        count
    }
}
