//! The state of a workbench besides its text, and the reducer that changes it.

use std::rc::Rc;

use manifix_diagnostic::report::{Problem, Range};
use manifix_protocol::File;
use yew::{AttrValue, Reducible};

use crate::Report;
use crate::checker::{Asset, Failure};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct State {
    /// The editor's current revision.
    pub(crate) revision: u32,
    /// How many times the user asked for another try.
    pub(crate) retries: u32,
    pub(crate) status: CheckStatus,
    /// Whether the text has changed since `status` was set.
    pub(crate) is_outdated: bool,
    /// Whether the worker is running Fix all.
    pub(crate) is_fixing: bool,
    /// The titles of the fixes that made the current text. The list is empty if Fix all could apply none.
    pub(crate) applied: Option<Rc<[String]>>,
    /// It is always about the current text, so an edit closes it.
    pub(crate) dialog: Option<Modal>,
    /// The place of a quick fix that waits for the report on the current text.
    pub(crate) quick_fix: Option<Cursor>,
    pub(crate) panel: Panel,
    /// What was pasted into the kubectl panel.
    pub(crate) kubectl_error: AttrValue,
    /// `None` until the user has been in the editor.
    pub(crate) cursor: Option<usize>,
    /// The path that the user browsed to. Without one, the explain panel follows the cursor.
    pub(crate) explained: Option<String>,
}

/// Both fields are offsets in UTF-16.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cursor {
    pub(crate) offset: usize,
    pub(crate) line_start: usize,
}

impl Cursor {
    /// The index of the problem under the cursor, or else the first on its line, or else the next, or else the first.
    fn nearest_problem(self, problems: &[Problem]) -> Option<usize> {
        let rank = |range: Range| {
            let is_under_cursor = (range.utf16_start..=range.utf16_end).contains(&self.offset);
            let is_on_earlier_line = range.utf16_end < self.line_start;
            // `false` sorts first.
            (!is_under_cursor, is_on_earlier_line, range.utf16_start)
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
    Compare,
}

/// How far the check of the text has come.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum CheckStatus {
    #[default]
    Pending,
    Downloading(Asset),
    Blank,
    /// A file of a folder is not meant for kubectl, for this reason.
    Skipped(String),
    /// Stays up after an edit until the next one replaces it, so that the list does not flicker.
    Reported(Rc<Report>),
    Failed(Failure),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Modal {
    Review(Rc<Proposal>),
    /// The fixes of one problem of a report, to choose from.
    QuickFix(Rc<Report>, usize),
    Rule(AttrValue),
}

/// A fixed text that has not reached the editor yet.
#[derive(Debug, PartialEq)]
pub(crate) struct Proposal {
    pub(crate) revision: u32,
    pub(crate) title: &'static str,
    /// A sentence on what accepting it would mean.
    pub(crate) summary: String,
    pub(crate) text: String,
    /// The other files that it changes, as they become.
    pub(crate) others: Vec<File>,
    pub(crate) applied: Rc<[String]>,
}

pub(crate) enum Action {
    /// The text changed, and has this revision.
    Edited(u32),
    /// Follows `Edited` when fixes made the change.
    Applied(Rc<[String]>),
    /// The check of this revision has made progress.
    StatusChanged(u32, CheckStatus),
    Retried,
    FixAllRequested,
    QuickFixRequested(Cursor),
    Opened(Modal),
    Closed,
    /// The cursor moved to this offset.
    Moved(usize),
    PanelChosen(Panel),
    ErrorPasted(AttrValue),
    /// The explain panel is to show this path, or to follow the cursor.
    Explained(Option<String>),
}

impl State {
    pub(crate) fn report(&self) -> Option<Rc<Report>> {
        match &self.status {
            CheckStatus::Reported(report) => Some(report.clone()),
            _ => None,
        }
    }

    /// Whether `action` comes from work on an earlier revision.
    fn is_stale(&self, action: &Action) -> bool {
        match action {
            Action::StatusChanged(revision, _) => *revision != self.revision,
            Action::Opened(Modal::Review(proposal)) => proposal.revision != self.revision,
            _ => false,
        }
    }

    fn apply(&mut self, action: Action) {
        // Each of these is an outcome of Fix all, or cancels it.
        if matches!(
            action,
            Action::Edited(_) | Action::Applied(_) | Action::StatusChanged(..) | Action::Opened(_)
        ) {
            self.is_fixing = false;
        }
        match action {
            Action::Edited(revision) => {
                self.revision = revision;
                self.is_outdated = true;
                self.applied = None;
                self.dialog = None;
                self.quick_fix = None;
            }
            Action::Applied(titles) => self.applied = Some(titles),
            Action::StatusChanged(_, status) => {
                self.status = status;
                self.is_outdated = false;
            }
            Action::Retried => {
                self.retries += 1;
                self.status = CheckStatus::Pending;
            }
            Action::FixAllRequested => self.is_fixing = true,
            Action::QuickFixRequested(cursor) => self.quick_fix = Some(cursor),
            Action::Opened(modal) => self.dialog = Some(modal),
            Action::Closed => self.dialog = None,
            Action::Moved(cursor) => {
                self.cursor = Some(cursor);
                self.explained = None;
            }
            Action::PanelChosen(panel) => self.panel = panel,
            Action::ErrorPasted(error) => self.kubectl_error = error,
            Action::Explained(path) => {
                self.panel = Panel::Explain;
                self.explained = path;
            }
        }
    }

    /// Opens the quick fix that the user asked for, once there is a report on the current text.
    fn open_waiting_quick_fix(&mut self) {
        if self.is_outdated {
            return;
        }
        let Some(report) = self.report() else { return };
        let Some(cursor) = self.quick_fix.take() else { return };
        if let Some(index) = cursor.nearest_problem(&report.findings.problems) {
            self.dialog = Some(Modal::QuickFix(report, index));
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        if self.is_stale(&action) {
            return self;
        }
        let state = Rc::make_mut(&mut self);
        state.apply(action);
        state.open_waiting_quick_fix();
        self
    }
}

#[cfg(test)]
mod tests {
    use manifix_protocol::{FileContext, InputType, Problems};
    use manifix_schema::Version;

    use super::*;

    fn after(actions: impl IntoIterator<Item = Action>) -> Rc<State> {
        actions.into_iter().fold(Rc::default(), Reducible::reduce)
    }

    fn all_clear() -> Action {
        let context = Rc::new(FileContext::new(Version::NEWEST, InputType::Manifest));
        Action::StatusChanged(
            0,
            CheckStatus::Reported(Rc::new(Report {
                revision: 0,
                context,
                findings: Problems::default(),
            })),
        )
    }

    fn review() -> Action {
        let proposal = Proposal {
            revision: 0,
            title: "",
            summary: "".into(),
            text: "".into(),
            others: Vec::new(),
            applied: Rc::default(),
        };
        Action::Opened(Modal::Review(Rc::new(proposal)))
    }

    #[test]
    fn takes_a_report_on_the_current_text_and_keeps_it_through_an_edit() {
        assert_eq!(after([all_clear(), Action::Edited(1)]).report().unwrap().revision, 0);
    }

    #[test]
    fn drops_what_comes_for_older_text() {
        assert_eq!(after([Action::Edited(1), all_clear()]).status, CheckStatus::Pending);
        assert_eq!(after([Action::Edited(1), review()]).dialog, None);
    }

    #[test]
    fn a_proposal_awaits_review_until_the_text_changes() {
        assert!(after([review()]).dialog.is_some());
        assert_eq!(after([review(), Action::Edited(1)]).dialog, None);
    }

    #[test]
    fn fix_all_is_under_way_until_its_outcome_or_an_edit() {
        assert!(after([Action::FixAllRequested, Action::Moved(3)]).is_fixing);
        for end in [review(), Action::Edited(1), Action::Applied(Rc::default())] {
            assert!(!after([Action::FixAllRequested, end]).is_fixing);
        }
    }

    #[test]
    fn a_failure_takes_the_all_clear_away() {
        assert_eq!(
            after([
                all_clear(),
                Action::StatusChanged(0, CheckStatus::Failed(Failure::Crashed))
            ])
            .report(),
            None
        );
    }
}
