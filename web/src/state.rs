//! All that a workbench remembers besides the text, and how events change it.

use std::rc::Rc;

use manifix_diagnostic::report::{Problem, Range};
use yew::{AttrValue, Reducible};

use crate::Report;
use crate::checker::{Asset, Failure};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct State {
    /// How many times the text has changed.
    pub(crate) edits: u32,
    /// How many times the user asked for another try.
    pub(crate) retries: u32,
    pub(crate) verdict: Verdict,
    /// Whether the text has changed since the verdict.
    pub(crate) is_outdated: bool,
    /// Whether many fixes are being worked out.
    pub(crate) is_mending: bool,
    /// The titles of the fixes that made the text as it now stands. With none, the engine found none that held.
    pub(crate) applied: Option<Rc<[String]>>,
    /// Always about the current text.
    pub(crate) dialog: Option<Overlay>,
    /// A quick fix that waits for the verdict on the current text.
    pub(crate) quick_fix: Option<Cursor>,
    pub(crate) panel: Panel,
    /// What was pasted into the kubectl panel.
    pub(crate) kubectl_error: AttrValue,
    /// `None` until the user has been in the editor.
    pub(crate) cursor: Option<usize>,
    /// The path that the user browsed to. Without one, the explain panel follows the cursor.
    pub(crate) explained: Option<String>,
}

/// As offsets in UTF-16.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cursor {
    pub(crate) at: usize,
    pub(crate) line_start: usize,
}

impl Cursor {
    /// The problem under it, or else the first on its line, or else the next one, or else the first.
    fn problem(self, problems: &[Problem]) -> Option<usize> {
        let rank = |Range {
                        utf16_start, utf16_end, ..
                    }: Range| {
            (
                !(utf16_start..=utf16_end).contains(&self.at),
                utf16_end < self.line_start,
                utf16_start,
            )
        };
        (0..problems.len()).min_by_key(|&index| rank(problems[index].range))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Panel {
    #[default]
    Problems,
    Explain,
    Kubectl,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Verdict {
    #[default]
    Awaited,
    Downloading(Asset),
    Blank,
    /// Stays up after an edit until the next one replaces it, so that the list does not flicker.
    Reported(Rc<Report>),
    Failed(Failure),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Overlay {
    Review(Rc<Proposal>),
    /// The fixes of one problem of a report, to choose from.
    QuickFix(Rc<Report>, usize),
    Rule(AttrValue),
}

/// A mended text that has yet to reach the editor.
#[derive(Debug, PartialEq)]
pub(crate) struct Proposal {
    pub(crate) edits: u32,
    pub(crate) title: &'static str,
    pub(crate) outlook: String,
    pub(crate) text: String,
    pub(crate) applied: Rc<[String]>,
}

pub(crate) enum Action {
    /// The text changed, for this many times in all.
    Edited(u32),
    /// Follows `Edited` when fixes made the change.
    Applied(Rc<[String]>),
    /// About the text after this many edits.
    Judged(u32, Verdict),
    Retried,
    MendAsked,
    QuickFixAsked(Cursor),
    Opened(Overlay),
    Closed,
    Moved(usize),
    PanelChosen(Panel),
    ErrorPasted(AttrValue),
    Explained(Option<String>),
}

impl State {
    pub(crate) fn report(&self) -> Option<Rc<Report>> {
        match &self.verdict {
            Verdict::Reported(report) => Some(report.clone()),
            _ => None,
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        match &action {
            Action::Judged(edits, _) if *edits != self.edits => return self,
            Action::Opened(Overlay::Review(proposal)) if proposal.edits != self.edits => return self,
            _ => {}
        }
        let state = Rc::make_mut(&mut self);
        // Each of these is the outcome of a mend, or withdraws it.
        state.is_mending &= !matches!(
            action,
            Action::Edited(_) | Action::Applied(_) | Action::Judged(..) | Action::Opened(_)
        );
        match action {
            Action::Edited(edits) => {
                (state.edits, state.is_outdated, state.applied, state.dialog) = (edits, true, None, None);
                state.quick_fix = None;
            }
            Action::Applied(titles) => state.applied = Some(titles),
            Action::Judged(_, verdict) => (state.verdict, state.is_outdated) = (verdict, false),
            Action::Retried => (state.retries, state.verdict) = (state.retries + 1, Verdict::Awaited),
            Action::MendAsked => state.is_mending = true,
            Action::QuickFixAsked(cursor) => state.quick_fix = Some(cursor),
            Action::Opened(overlay) => state.dialog = Some(overlay),
            Action::Closed => state.dialog = None,
            Action::Moved(cursor) => (state.cursor, state.explained) = (Some(cursor), None),
            Action::PanelChosen(panel) => state.panel = panel,
            Action::ErrorPasted(error) => state.kubectl_error = error,
            Action::Explained(path) => (state.panel, state.explained) = (Panel::Explain, path),
        }
        if let Some(report) = state.report().filter(|_| !state.is_outdated)
            && let Some(index) = state
                .quick_fix
                .take()
                .and_then(|cursor| cursor.problem(&report.findings.problems))
        {
            state.dialog = Some(Overlay::QuickFix(report, index));
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use manifix_protocol::{Findings, Role, Setting};
    use manifix_schema::Version;

    use super::*;

    fn after(actions: impl IntoIterator<Item = Action>) -> Rc<State> {
        actions.into_iter().fold(Rc::default(), Reducible::reduce)
    }

    fn all_clear() -> Action {
        let setting = Rc::new(Setting::new(Version::NEWEST, Role::Manifest));
        Action::Judged(
            0,
            Verdict::Reported(Rc::new(Report {
                edits: 0,
                setting,
                findings: Findings::default(),
            })),
        )
    }

    fn review() -> Action {
        let proposal = Proposal {
            edits: 0,
            title: "",
            outlook: "".into(),
            text: "".into(),
            applied: Rc::default(),
        };
        Action::Opened(Overlay::Review(Rc::new(proposal)))
    }

    #[test]
    fn takes_a_verdict_on_the_current_text_and_keeps_it_through_an_edit() {
        assert_eq!(after([all_clear(), Action::Edited(1)]).report().unwrap().edits, 0);
    }

    #[test]
    fn drops_what_comes_for_older_text() {
        assert_eq!(after([Action::Edited(1), all_clear()]).verdict, Verdict::Awaited);
        assert_eq!(after([Action::Edited(1), review()]).dialog, None);
    }

    #[test]
    fn a_proposal_awaits_review_until_the_text_changes() {
        assert!(after([review()]).dialog.is_some());
        assert_eq!(after([review(), Action::Edited(1)]).dialog, None);
    }

    #[test]
    fn a_mend_is_under_way_until_its_outcome_or_an_edit() {
        assert!(after([Action::MendAsked, Action::Moved(3)]).is_mending);
        for end in [review(), Action::Edited(1), Action::Applied(Rc::default())] {
            assert!(!after([Action::MendAsked, end]).is_mending);
        }
    }

    #[test]
    fn a_failure_takes_the_all_clear_away() {
        assert_eq!(
            after([all_clear(), Action::Judged(0, Verdict::Failed(Failure::Crashed))]).report(),
            None
        );
    }
}
