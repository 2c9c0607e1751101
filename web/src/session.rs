//! The side effects of a workbench: when its text is checked, and how fixes reach its editor.

use std::cell::{Cell, RefCell};
use std::iter::successors;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use manifix_diagnostic::report::Fix;
use manifix_protocol::{File, FixResult, FixScope, PREVIOUS_NAME, Query, QueryResult};
use yew::prelude::*;

use crate::checker::{Progress, QueryHandle, QueryTarget};
use crate::components::{CardAction, WorkbenchProps, counted, severity_name};
use crate::editor::{AssistRequest, Event};
use crate::state::{Action, CheckStatus, Cursor, Modal, Panel, Proposal, State};
use crate::{Editor, Report};

/// The pause in typing after which the text is checked, so that half a word is not underlined at every key.
pub(crate) const TYPING_PAUSE_MS: u32 = 150;

/// The ways to apply many fixes at once.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FixAllMode {
    /// Apply the sure fixes of errors.
    Apply,
    /// Preview the same fixes.
    Preview,
    /// Preview the best guesses too.
    Guess,
    /// Preview the sure fixes of warnings too.
    Warnings,
}

/// Ties an editor, the checker and the state together.
pub(crate) struct Session {
    /// The properties of the latest render.
    props: RefCell<WorkbenchProps>,
    state: RefCell<UseReducerHandle<State>>,
    running_check: Cell<Option<QueryHandle>>,
    running_fix_all: Cell<Option<QueryHandle>>,
    /// The Fix all that has had no answer yet, with the revision that it is for.
    unanswered_fix_all: Cell<Option<(u32, FixAllMode)>>,
    running_assist: Cell<Option<RunningAssist>>,
    deferred: Cell<Option<DeferredAction>>,
}

/// A hover or completion query that the editor is waiting for.
struct RunningAssist {
    _handle: QueryHandle,
    reply: Callback<Option<String>>,
}

/// A fix that was chosen on the card of an earlier revision, and waits for the report on `revision`.
struct DeferredAction {
    revision: u32,
    action: CardAction,
}

/// Checks the editor's text whenever it or its context changes.
#[hook]
pub(crate) fn use_session(props: &WorkbenchProps) -> (Rc<Session>, UseReducerHandle<State>) {
    let state = use_reducer(|| State {
        revision: props.editor.revision(),
        ..State::default()
    });
    let session = use_memo((), |()| Session {
        props: props.clone().into(),
        state: state.clone().into(),
        running_check: Cell::default(),
        running_fix_all: Cell::default(),
        unanswered_fix_all: Cell::default(),
        running_assist: Cell::default(),
        deferred: Cell::default(),
    });
    session.props.replace(props.clone());
    session.state.replace(state.clone());

    // The first check, a retry and the check after a fix need not wait for more keys.
    let is_typing = state.applied.is_none() && state.status != CheckStatus::Pending;
    let delay_ms = if is_typing { TYPING_PAUSE_MS } else { 0 };
    use_effect_with((state.revision, state.retries, props.context.clone()), {
        let session = session.clone();
        move |_| {
            session.repeat_fix_all();
            let timer = Timeout::new(delay_ms, {
                let session = session.clone();
                move || session.check()
            });
            move || {
                drop(timer);
                session.running_check.set(None);
                session.running_fix_all.set(None);
            }
        }
    });
    (session, state)
}

impl Session {
    fn editor(&self) -> Rc<Editor> {
        self.props.borrow().editor.clone()
    }

    pub(crate) fn target(&self) -> QueryTarget {
        let WorkbenchProps {
            checker,
            editor,
            context,
            ..
        } = self.props.borrow().clone();
        QueryTarget {
            checker,
            revision: editor.revision(),
            editor,
            context,
        }
    }

    fn is_read_only(&self) -> bool {
        self.props.borrow().read_only
    }

    pub(crate) fn dispatch(&self, action: Action) {
        let dispatcher = self.state.borrow().dispatcher();
        dispatcher.dispatch(action);
    }

    /// Runs a query on the current revision, which `on_result` is given too. Any failure becomes the check's status.
    fn submit(self: &Rc<Self>, query: Query, on_result: impl Fn(&Self, u32, QueryResult) + 'static) -> QueryHandle {
        let session = Rc::downgrade(self);
        let revision = self.editor().revision();
        let is_check = query == Query::Check;
        let on_progress = move |progress| {
            let Some(session) = session.upgrade() else { return };
            match progress {
                Progress::Downloading(_) if !is_check => {}
                Progress::Downloading(asset) => session.set_status(revision, CheckStatus::Downloading(asset)),
                Progress::Failed(failure) => {
                    if !is_check {
                        session.unanswered_fix_all.set(None);
                    }
                    session.set_status(revision, CheckStatus::Failed(failure));
                }
                Progress::Done(result) => on_result(&session, revision, result),
            }
        };
        self.target().submit(query, on_progress.into())
    }

    fn set_status(&self, revision: u32, status: CheckStatus) {
        self.dispatch(Action::StatusChanged(revision, status));
    }

    fn check(self: &Rc<Self>) {
        let context = self.target().context;
        if self.editor().is_blank() {
            self.set_status(self.editor().revision(), CheckStatus::Blank);
            return;
        }
        let handle = self.submit(Query::Check, move |session, revision, result| {
            let status = match result {
                QueryResult::Checked(findings) => CheckStatus::Reported(Rc::new(Report {
                    revision,
                    context: context.clone(),
                    findings,
                })),
                QueryResult::Refused(reason) => CheckStatus::Skipped(reason),
                _ => CheckStatus::Blank,
            };
            session.finish_check(revision, status);
        });
        self.running_check.set(Some(handle));
    }

    /// Shows the status, and carries out the action that was waiting for it.
    fn finish_check(&self, revision: u32, status: CheckStatus) {
        self.set_status(revision, status.clone());
        let Some(deferred) = self.deferred.take() else { return };
        if deferred.revision == revision
            && let CheckStatus::Reported(report) = status
            && let Some(action) = deferred.action.find_again(&report)
        {
            self.handle_card_action(action);
        }
    }

    pub(crate) fn fix_all(self: &Rc<Self>, mode: FixAllMode) {
        let query = Query::Fix(FixScope {
            guess: mode == FixAllMode::Guess,
            warnings: mode == FixAllMode::Warnings,
        });
        self.dispatch(Action::FixAllRequested);
        self.unanswered_fix_all.set(Some((self.editor().revision(), mode)));
        let handle = self.submit(query, move |session, revision, result| {
            session.unanswered_fix_all.set(None);
            if let QueryResult::Fixed(fixed) = result {
                session.finish_fix_all(revision, fixed, mode);
            }
        });
        self.running_fix_all.set(Some(handle));
    }

    /// Runs Fix all again if a new context has cancelled it. One may come unasked, as when an overlay is first rendered.
    fn repeat_fix_all(self: &Rc<Self>) {
        if let Some((revision, mode)) = self.unanswered_fix_all.take()
            && revision == self.editor().revision()
        {
            self.fix_all(mode);
        }
    }

    /// Puts the fixed text in the editor, or opens it for review.
    fn finish_fix_all(&self, revision: u32, fixed: FixResult, mode: FixAllMode) {
        let FixResult {
            text,
            applied,
            errors_left,
            others,
        } = fixed;
        let left = if errors_left == 0 {
            "no errors".to_owned()
        } else {
            counted(errors_left, "error", "errors")
        };
        let (title, summary) = match mode {
            FixAllMode::Guess => (
                "Best guess",
                format!("It leaves {left}, but only you know whether it is what you meant."),
            ),
            FixAllMode::Apply | FixAllMode::Preview | FixAllMode::Warnings => {
                ("All sure fixes", format!("They leave {left}."))
            }
        };
        let proposal = Proposal {
            revision,
            title,
            summary,
            text,
            others,
            applied: applied.into(),
        };
        if proposal.applied.is_empty() {
            self.dispatch(Action::Applied(proposal.applied));
        } else if mode == FixAllMode::Apply && !self.is_read_only() && proposal.others.is_empty() {
            self.accept(&proposal);
        } else {
            self.dispatch(Action::Opened(Modal::Review(Rc::new(proposal))));
        }
    }

    pub(crate) fn accept(&self, proposal: &Proposal) {
        let was_applied = self.editor().rewrite(proposal.revision, &proposal.text);
        if !was_applied {
            return;
        }
        self.dispatch(Action::Applied(proposal.applied.clone()));
        // While Fix all ran, the user may have gone on to type elsewhere.
        if !is_focus_in_field() {
            self.editor().focus();
        }
        if proposal.others.is_empty() {
            return;
        }
        // They cannot have changed since the proposal was made, because a dialog has shown it.
        let props = self.props.borrow().clone();
        for other in &proposal.others {
            if let Some(editor) = props.other_editor(&other.name) {
                editor.rewrite(editor.revision(), &other.text);
            }
        }
        let mut names: Vec<String> = proposal.others.iter().map(|other| other.name.clone()).collect();
        if props.editor.revision() != proposal.revision {
            names.push(props.context.name.clone());
        }
        props.on_edit_elsewhere.emit(names);
    }

    pub(crate) fn handle_card_action(&self, action: CardAction) {
        let current = self.editor().revision();
        match action {
            CardAction::Apply(revision, ref fix) | CardAction::Preview(revision, ref fix) if revision != current => {
                // The card of a fix that was just applied stays for a moment. A second click on it must not apply
                // another fix that has the same title.
                let deferred = if self.was_just_applied(fix) {
                    None
                } else {
                    Some(DeferredAction {
                        revision: current,
                        action,
                    })
                };
                self.deferred.set(deferred);
                self.editor().focus();
            }
            CardAction::Show(revision, range) => {
                self.editor().select(revision, range.utf16_start, range.utf16_end);
                self.editor().focus();
            }
            CardAction::ShowElsewhere(file, _) if file == PREVIOUS_NAME => {
                self.dispatch(Action::PanelChosen(Panel::Compare))
            }
            CardAction::ShowElsewhere(file, range) => {
                let on_show = self.props.borrow().on_show_elsewhere.clone();
                on_show.emit((file, range));
            }
            CardAction::Apply(revision, fix) if !self.is_read_only() && !edits_other_files(&fix) => {
                let was_applied = self.editor().apply(revision, &fix);
                if was_applied {
                    self.dispatch(Action::Applied([fix.title].into()));
                }
                self.editor().focus();
            }
            CardAction::Apply(revision, fix) | CardAction::Preview(revision, fix) => self.preview(revision, fix),
            CardAction::Rule(code) => self.dispatch(Action::Opened(Modal::Rule(code))),
        }
    }

    fn was_just_applied(&self, fix: &Fix) -> bool {
        let state = self.state.borrow();
        state.applied.as_ref().is_some_and(|titles| titles.contains(&fix.title))
    }

    fn preview(&self, revision: u32, fix: Fix) {
        let Some(text) = self.editor().preview(revision, &part_of(&fix, None)) else {
            return;
        };
        let Some(others) = self.preview_elsewhere(&fix) else {
            return;
        };
        let summary = match &fix.caution {
            _ if fix.sure => "This fix is safe to apply.".to_owned(),
            Some(caution) => format!("{caution} Only you know whether this was meant."),
            None => "Only you know whether this was meant.".to_owned(),
        };
        let proposal = Proposal {
            revision,
            title: "Preview",
            summary,
            text,
            others,
            applied: [fix.title].into(),
        };
        self.dispatch(Action::Opened(Modal::Review(Rc::new(proposal))));
    }

    /// The other files as `fix` would leave them. `None` if they may have changed since it was worked out.
    fn preview_elsewhere(&self, fix: &Fix) -> Option<Vec<File>> {
        let props = self.props.borrow().clone();
        let report = self.state.borrow().report();
        let is_current = report.is_some_and(|report| report.context == props.context);
        let mut others: Vec<File> = Vec::new();
        for name in fix.edits.iter().filter_map(|edit| edit.file.as_deref()) {
            if others.iter().any(|other| other.name == name) {
                continue;
            }
            let editor = props.other_editor(name).filter(|_| is_current)?;
            others.push(File {
                name: name.to_owned(),
                text: editor.preview(editor.revision(), &part_of(fix, Some(name)))?,
            });
        }
        Some(others)
    }

    /// Runs a hover or completion query. It replaces the one before, which gets an empty reply.
    pub(crate) fn assist(&self, request: AssistRequest) {
        let AssistRequest { query, reply } = request;
        let on_progress = Callback::from({
            let reply = reply.clone();
            move |progress| match progress {
                Progress::Downloading(_) => {}
                Progress::Done(QueryResult::ForEditor(json)) => reply.emit(Some(json)),
                Progress::Done(_) | Progress::Failed(_) => reply.emit(None),
            }
        });
        let _handle = self.target().submit(Query::Assist(query), on_progress);
        let previous = self.running_assist.replace(Some(RunningAssist { _handle, reply }));
        if let Some(previous) = previous {
            previous.reply.emit(None);
        }
    }

    pub(crate) fn handle_event(self: &Rc<Self>, event: Event) {
        let report = self.state.borrow().report();
        let editor = self.editor();
        if matches!(event, Event::Edited | Event::Moved | Event::Explain) {
            self.dispatch(Action::Moved(editor.cursor()));
        }
        match event {
            Event::Moved => {}
            Event::Explain => self.dispatch(Action::Explained(None)),
            Event::Edited => {
                self.dispatch(Action::Edited(editor.revision()));
                let on_edit = self.props.borrow().on_edit.clone();
                on_edit.emit(());
            }
            Event::FixAll => self.fix_all(FixAllMode::Apply),
            Event::QuickFix => {
                let cursor = Cursor {
                    offset: editor.cursor(),
                    line_start: editor.line_start(),
                };
                self.dispatch(Action::QuickFixRequested(cursor));
            }
            Event::Reached(index) => {
                if let Some(report) = report
                    && let Some(problem) = report.findings.problems.get(index)
                {
                    let message = problem.message.replace('`', "");
                    editor.announce(&format!("{}: {message}", severity_name(problem.severity)));
                }
            }
        }
    }
}

fn is_focus_in_field() -> bool {
    // For a field of the embed, the document names only the element whose shadow root holds it.
    let outermost = gloo::utils::document().active_element();
    let focused = successors(outermost, |host| host.shadow_root()?.active_element()).last();
    focused.is_some_and(|element| element.matches("input, textarea, select, [contenteditable=true]") == Ok(true))
}

fn edits_other_files(fix: &Fix) -> bool {
    fix.edits.iter().any(|edit| edit.file.is_some())
}

/// With only its edits of another `file`, or else of the file that has the fault.
fn part_of(fix: &Fix, file: Option<&str>) -> Fix {
    let mut part = fix.clone();
    part.edits.retain(|edit| edit.file.as_deref() == file);
    part
}
