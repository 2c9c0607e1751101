//! All that the page remembers besides the text, and how events change it.

use std::rc::Rc;

use manifix_protocol::{Answer, Repair, Revision};
use manifix_schema::Version;
use yew::Reducible;

use crate::Report;
use crate::checker::Failure;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct State {
    pub(crate) revision: Revision,
    /// How many times the user asked for another try.
    pub(crate) retries: u32,
    pub(crate) verdict: Verdict,
    /// Always for the current revision.
    pub(crate) proposal: Option<Rc<Proposal>>,
    pub(crate) origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    Awaited,
    Blank,
    /// Stays up after an edit until the next one replaces it, so that the list does not flicker.
    Reported(Rc<Report>),
    Failed(Failure),
}

/// A mended text that has yet to reach the editor.
#[derive(Debug, PartialEq)]
pub(crate) struct Proposal {
    pub(crate) revision: Revision,
    pub(crate) repair: Repair,
    pub(crate) needs_review: bool,
}

/// What made the text as it now stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    User,
    /// An index into `EXAMPLES`.
    Example(usize),
    /// The fixes' titles. With none, fixes were asked for and the engine found none that held.
    Fixes(Rc<[String]>),
}

pub(crate) enum Action {
    /// The text changed, for this many times in all.
    Edited(u32),
    /// Follows `Edited` when the page made the change.
    Attributed(Origin),
    VersionChosen(Version),
    FoundBlank(Revision),
    Answered(Revision, Answer),
    Failed(Revision, Failure),
    Retried,
    ProposalRefused,
}

impl Default for State {
    fn default() -> Self {
        Self {
            revision: Revision { edits: 0, version: Version::NEWEST },
            retries: 0,
            verdict: Verdict::Awaited,
            proposal: None,
            origin: Origin::Example(0),
        }
    }
}

impl State {
    pub(crate) fn report(&self) -> Option<Rc<Report>> {
        match &self.verdict {
            Verdict::Reported(report) => Some(report.clone()),
            _ => None,
        }
    }

    fn propose(&mut self, repair: Repair, needs_review: bool) {
        if repair.applied.is_empty() {
            self.origin = Origin::Fixes(Rc::default());
        } else {
            self.proposal = Some(Rc::new(Proposal { revision: self.revision, repair, needs_review }));
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        if let Action::Answered(revision, _) | Action::Failed(revision, _) | Action::FoundBlank(revision) = action
            && revision != self.revision
        {
            return self;
        }
        let state = Rc::make_mut(&mut self);
        match action {
            Action::Edited(edits) => {
                state.revision.edits = edits;
                state.proposal = None;
                state.origin = Origin::User;
            }
            Action::Attributed(origin) => state.origin = origin,
            Action::VersionChosen(version) => {
                state.revision.version = version;
                state.proposal = None;
                state.verdict = Verdict::Awaited;
            }
            Action::FoundBlank(_) => state.verdict = Verdict::Blank,
            Action::Answered(revision, Answer::Checked(problems)) => {
                state.verdict = Verdict::Reported(Rc::new(Report { revision, problems }));
            }
            Action::Answered(_, Answer::Fixed(repair)) => state.propose(repair, false),
            Action::Answered(_, Answer::Guessed(repair)) => state.propose(repair, true),
            Action::Failed(_, failure) => state.verdict = Verdict::Failed(failure),
            Action::Retried => {
                state.retries += 1;
                state.verdict = Verdict::Awaited;
            }
            Action::ProposalRefused => state.proposal = None,
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: Revision = Revision { edits: 0, version: Version::NEWEST };

    fn after(actions: impl IntoIterator<Item = Action>) -> Rc<State> {
        actions.into_iter().fold(Rc::default(), Reducible::reduce)
    }

    fn all_clear() -> Action {
        Action::Answered(FIRST, Answer::Checked(Vec::new()))
    }

    fn repair(applied: &[&str]) -> Repair {
        Repair { text: "mended".into(), applied: applied.iter().map(|&title| title.into()).collect(), errors_left: 0 }
    }

    fn another_version() -> Action {
        Action::VersionChosen("1.21".parse().unwrap())
    }

    #[test]
    fn takes_an_answer_for_the_current_revision() {
        assert_eq!(after([all_clear()]).report().unwrap().revision, FIRST);
    }

    #[test]
    fn drops_what_comes_for_older_text_or_another_version() {
        assert_eq!(after([Action::Edited(1), all_clear()]).verdict, Verdict::Awaited);
        assert_eq!(after([another_version(), all_clear()]).verdict, Verdict::Awaited);
        assert_eq!(after([Action::Edited(1), Action::Failed(FIRST, Failure::Stuck)]).verdict, Verdict::Awaited);
        assert_eq!(after([Action::Edited(1), Action::Answered(FIRST, Answer::Fixed(repair(&["a"])))]).proposal, None);
    }

    #[test]
    fn a_guess_awaits_review_until_the_text_or_the_version_changes() {
        let guess = || Action::Answered(FIRST, Answer::Guessed(repair(&["a"])));
        assert!(after([guess()]).proposal.as_ref().unwrap().needs_review);
        assert_eq!(after([guess(), Action::Edited(1)]).proposal, None);
        assert_eq!(after([guess(), another_version()]).proposal, None);
    }

    #[test]
    fn a_repair_that_changed_nothing_is_reported_and_not_proposed() {
        let state = after([Action::Answered(FIRST, Answer::Guessed(repair(&[])))]);
        assert_eq!((&state.proposal, &state.origin), (&None, &Origin::Fixes(Rc::default())));
    }

    #[test]
    fn a_failure_takes_the_all_clear_away() {
        assert_eq!(after([all_clear(), Action::Failed(FIRST, Failure::Crashed)]).report(), None);
    }
}
