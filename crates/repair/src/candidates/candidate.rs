//! A candidate, and the context in which candidates are proposed.

use manifix_diagnostic::{Diagnostic, Edit, Span};
use manifix_schema::Schema;

use crate::checker::CandidateChecker;
use crate::costs::Cost;
use crate::splice::Splicer;

/// Edits that may resolve one finding.
pub(super) struct Candidate {
    /// The title of the fix that it becomes. It comes from `wording::titles` or from a rule.
    pub(super) title: String,
    pub(super) edits: Vec<Edit>,
    pub(super) cost: Cost,
    /// The text that the checker could not look into before. New findings in it are revealed, not caused.
    pub(super) scope: Span,
    /// Whether only the author can tell that it is right, however much it gains.
    pub(super) needs_review: bool,
    /// What to report in place of the finding if this candidate is the best, such as `misplaced-field`.
    pub(super) diagnostic: Option<Diagnostic>,
}

impl Candidate {
    pub(super) fn new(title: impl Into<String>, edits: Vec<Edit>, cost: Cost) -> Self {
        Self {
            title: title.into(),
            edits,
            cost,
            scope: Span::default(),
            needs_review: false,
            diagnostic: None,
        }
    }

    pub(super) fn with_scope(self, scope: Span) -> Self {
        Self { scope, ..self }
    }

    pub(super) fn never_sure(self) -> Self {
        self.unsure_if(true)
    }

    pub(super) fn unsure_if(self, needs_review: bool) -> Self {
        Self { needs_review, ..self }
    }

    pub(super) fn with_diagnostic(self, diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic: Some(diagnostic),
            ..self
        }
    }
}

/// What every function that proposes candidates works with.
pub(super) struct Context<'a> {
    pub(super) checker: &'a CandidateChecker<'a>,
    pub(super) schema: &'a Schema,
    pub(super) splicer: Splicer<'a>,
}

impl<'a> Context<'a> {
    pub(super) fn new(checker: &'a CandidateChecker<'a>, text: &'a str) -> Self {
        Self {
            checker,
            schema: checker.schema(),
            splicer: Splicer::new(text),
        }
    }
}
