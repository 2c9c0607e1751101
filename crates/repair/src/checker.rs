//! Runs the real parser and checker on the texts that the search tries, within a budget.

use std::cell::Cell;

use manifix_check::slots::{self, Slot};
use manifix_check::{Checker, Finding, FindingId};
use manifix_schema::Schema;
use manifix_yaml::{Document, SyntaxError, split_documents};
use rustc_hash::FxHashSet;

use crate::assessment::Assessment;

/// The search for one document's fixes may check this many times the document's length, so that a keystroke stays
/// quick. Once the budget is spent, the document is searched part by part, and each part has a budget of its own.
const BUDGET_FACTOR: usize = 40;
/// The least budget in bytes, 1 MiB, so that a short document is searched in full.
const MIN_BUDGET: usize = 1 << 20;
/// The greatest budget in bytes, 16 MiB, which bounds the time spent on a huge document.
const MAX_BUDGET: usize = 16 << 20;

pub(crate) type FindingIds = FxHashSet<FindingId>;

pub(crate) struct CandidateChecker<'a> {
    checker: &'a Checker,
    /// How many more bytes may be checked. Callers ask [`Self::has_budget`] before optional work.
    budget: Cell<usize>,
    /// The findings that it passes over, because they are not those of the part that is being repaired.
    ignored: FindingIds,
    /// Whether the checker's extension runs too.
    is_extended: bool,
}

impl<'a> CandidateChecker<'a> {
    pub(crate) fn new(checker: &'a Checker, document: &str) -> Self {
        let budget = document.len().saturating_mul(BUDGET_FACTOR);
        Self {
            checker,
            budget: Cell::new(budget.clamp(MIN_BUDGET, MAX_BUDGET)),
            ignored: FindingIds::default(),
            is_extended: true,
        }
    }

    /// A checker with a new budget, for an excerpt of this one's document.
    pub(crate) fn for_excerpt(&self, excerpt: &str) -> Self {
        Self::new(self.checker, excerpt)
    }

    pub(crate) fn leave_out_extension(&mut self) {
        self.is_extended = false;
    }

    pub(crate) fn ignore(&mut self, ids: FindingIds) {
        self.ignored = ids;
    }

    pub(crate) fn check<'d>(&'d self, parsed: &'d Result<Document<'d>, SyntaxError>) -> Vec<Finding<'d>> {
        let mut findings = if self.is_extended {
            self.checker.check(parsed)
        } else {
            self.checker.check_without_extension(parsed)
        };
        if !self.ignored.is_empty() {
            findings.retain(|finding| !self.ignored.contains(&finding.id()));
        }
        findings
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
            findings.extend(self.check(document));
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
                slots::each_key(self.schema(), root, &mut |_, slot, _| {
                    if slot == Slot::Field {
                        count += 1;
                    }
                });
            }
        }
        count
    }
}
