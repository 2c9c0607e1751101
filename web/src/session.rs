//! Ties an editor, the checker and the state together: every side effect of a workbench is here.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use manifix_diagnostic::report::Fix;
use manifix_protocol::{Answer, FixScope, Repair, Task};
use yew::prelude::*;

use crate::checker::{Progress, Subject, Ticket};
use crate::components::{Choice, WorkbenchProps, counted, severity_name};
use crate::editor::{Event, HelpRequest};
use crate::state::{Action, Cursor, Overlay, Proposal, State, Verdict};
use crate::{Editor, Report};

/// The pause in typing after which the text is checked, so that half a word is not underlined at every key.
pub(crate) const TYPING_PAUSE_MS: u32 = 150;

/// The ways to apply many fixes at once.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mend {
    Apply,
    Preview,
    Guess,
    /// Preview the sure fixes of warnings too.
    Warnings,
}

pub(crate) struct Session {
    /// Those of the latest render.
    props: RefCell<WorkbenchProps>,
    state: RefCell<UseReducerHandle<State>>,
    checking: Cell<Option<Ticket>>,
    mending: Cell<Option<Ticket>>,
    /// A choice that was made on the card of an earlier text, and waits for the verdict on this one.
    deferred: Cell<Option<(u32, Choice)>>,
    helping: Cell<Option<(Ticket, Callback<Option<String>>)>>,
}

/// Keeps the verdict on the editor's text up to date.
#[hook]
pub(crate) fn use_session(props: &WorkbenchProps) -> (Rc<Session>, UseReducerHandle<State>) {
    let state = use_reducer(|| State {
        edits: props.editor.edits(),
        ..State::default()
    });
    let session = use_memo((), |()| Session {
        props: props.clone().into(),
        state: state.clone().into(),
        checking: Cell::default(),
        mending: Cell::default(),
        deferred: Cell::default(),
        helping: Cell::default(),
    });
    session.props.replace(props.clone());
    session.state.replace(state.clone());

    let typing = state.applied.is_none() && state.verdict != Verdict::Awaited;
    let checking = session.clone();
    use_effect_with((state.edits, state.retries, props.setting.clone()), move |_| {
        let session = checking.clone();
        let pause = Timeout::new(if typing { TYPING_PAUSE_MS } else { 0 }, move || session.check());
        move || drop((pause, checking.checking.take(), checking.mending.take()))
    });
    (session, state)
}

impl Session {
    fn editor(&self) -> Rc<Editor> {
        self.props.borrow().editor.clone()
    }

    pub(crate) fn subject(&self) -> Subject {
        let WorkbenchProps {
            checker,
            editor,
            setting,
            ..
        } = self.props.borrow().clone();
        Subject {
            checker,
            edits: editor.edits(),
            editor,
            setting,
        }
    }

    fn is_read_only(&self) -> bool {
        self.props.borrow().read_only
    }

    pub(crate) fn dispatch(&self, action: Action) {
        let dispatcher = self.state.borrow().dispatcher();
        dispatcher.dispatch(action);
    }

    /// A failure becomes the verdict, whatever the task.
    fn ask(self: &Rc<Self>, task: Task, on_answer: impl Fn(&Self, u32, Answer) + 'static) -> Ticket {
        let (session, edits) = (Rc::downgrade(self), self.editor().edits());
        let is_check = task == Task::Check;
        let on_progress = move |progress| {
            let Some(session) = session.upgrade() else { return };
            match progress {
                Progress::Downloading(_) if !is_check => {}
                Progress::Downloading(asset) => session.dispatch(Action::Judged(edits, Verdict::Downloading(asset))),
                Progress::Failed(failure) => session.dispatch(Action::Judged(edits, Verdict::Failed(failure))),
                Progress::Answered(answer) => on_answer(&session, edits, answer),
            }
        };
        self.subject().ask(task, on_progress.into())
    }

    fn check(self: &Rc<Self>) {
        let setting = self.subject().setting;
        if self.editor().is_blank() {
            return self.dispatch(Action::Judged(self.editor().edits(), Verdict::Blank));
        }
        self.checking
            .set(Some(self.ask(Task::Check, move |session, edits, answer| {
                let verdict = match answer {
                    Answer::Checked(findings) => Verdict::Reported(Rc::new(Report {
                        edits,
                        setting: setting.clone(),
                        findings,
                    })),
                    _ => Verdict::Blank,
                };
                session.dispatch(Action::Judged(edits, verdict.clone()));
                if let (Verdict::Reported(report), Some((asked_at, choice))) = (verdict, session.deferred.take())
                    && let Some(choice) = choice.renewed(&report).filter(|_| asked_at == edits)
                {
                    session.choose(choice);
                }
            })));
    }

    pub(crate) fn mend(self: &Rc<Self>, how: Mend) {
        let task = Task::Fix(FixScope {
            guess: how == Mend::Guess,
            warnings: how == Mend::Warnings,
        });
        self.dispatch(Action::MendAsked);
        self.mending.set(Some(self.ask(task, move |session, edits, answer| {
            if let Answer::Fixed(repair) = answer {
                session.take_repair(edits, repair, how);
            }
        })));
    }

    fn take_repair(
        &self,
        edits: u32,
        Repair {
            text,
            applied,
            errors_left,
        }: Repair,
        how: Mend,
    ) {
        let left = if errors_left == 0 {
            "no errors".to_owned()
        } else {
            counted(errors_left, "error", "errors")
        };
        let (title, outlook) = match how {
            Mend::Guess => (
                "Best guess",
                format!("It leaves {left}, but only you know whether it is what you meant."),
            ),
            Mend::Apply | Mend::Preview | Mend::Warnings => ("All sure fixes", format!("They leave {left}.")),
        };
        let proposal = Proposal {
            edits,
            title,
            outlook,
            text,
            applied: applied.into(),
        };
        if proposal.applied.is_empty() {
            self.dispatch(Action::Applied(proposal.applied));
        } else if how == Mend::Apply && !self.is_read_only() {
            self.accept(&proposal);
        } else {
            self.dispatch(Action::Opened(Overlay::Review(Rc::new(proposal))));
        }
    }

    pub(crate) fn accept(&self, proposal: &Proposal) {
        if self.editor().rewrite(proposal.edits, &proposal.text) {
            self.dispatch(Action::Applied(proposal.applied.clone()));
            self.editor().focus();
        }
    }

    pub(crate) fn choose(&self, choice: Choice) {
        let current = self.editor().edits();
        match choice {
            Choice::Apply(edits, ref fix) | Choice::Preview(edits, ref fix) if edits != current => {
                // The card of a fix that was just applied stays for a moment, and must not stand for its like.
                let is_spent = self
                    .state
                    .borrow()
                    .applied
                    .as_ref()
                    .is_some_and(|titles| titles.contains(&fix.title));
                self.deferred.set((!is_spent).then_some((current, choice)));
            }
            Choice::Show(edits, range) => self.editor().select(edits, range.utf16_start, range.utf16_end),
            Choice::Apply(edits, fix) if !self.is_read_only() => {
                if self.editor().apply(edits, &fix) {
                    self.dispatch(Action::Applied([fix.title].into()));
                }
            }
            Choice::Apply(edits, fix) | Choice::Preview(edits, fix) => return self.preview(edits, fix),
            Choice::Rule(code) => return self.dispatch(Action::Opened(Overlay::Rule(code))),
        }
        self.editor().focus();
    }

    fn preview(&self, edits: u32, fix: Fix) {
        let Some(text) = self.editor().preview(edits, &fix) else {
            return;
        };
        let outlook = match &fix.caution {
            _ if fix.sure => "This fix is safe to apply.".to_owned(),
            Some(caution) => format!("{caution} Only you know whether this was meant."),
            None => "Only you know whether this was meant.".to_owned(),
        };
        let proposal = Proposal {
            edits,
            title: "Preview",
            outlook,
            text,
            applied: [fix.title].into(),
        };
        self.dispatch(Action::Opened(Overlay::Review(Rc::new(proposal))));
    }

    /// Takes the place of the request before, which is told that nothing will come.
    pub(crate) fn help(&self, HelpRequest { help, reply }: HelpRequest) {
        let on_progress = reply.filter_reform(|progress| match progress {
            Progress::Downloading(_) => None,
            Progress::Answered(Answer::ForEditor(json)) => Some(Some(json)),
            Progress::Answered(_) | Progress::Failed(_) => Some(None),
        });
        let ticket = self
            .subject()
            .ask(Task::Assist(help), Callback::from(move |it| _ = on_progress.emit(it)));
        if let Some((_, displaced)) = self.helping.replace(Some((ticket, reply))) {
            displaced.emit(None);
        }
    }

    pub(crate) fn hear(self: &Rc<Self>, event: Event) {
        let report = self.state.borrow().report();
        if matches!(event, Event::Edited | Event::Moved | Event::Explain) {
            self.dispatch(Action::Moved(self.editor().cursor()));
        }
        match (event, report) {
            (Event::Explain, _) => self.dispatch(Action::Explained(None)),
            (Event::Edited, _) => {
                self.dispatch(Action::Edited(self.editor().edits()));
                let on_edit = self.props.borrow().on_edit.clone();
                on_edit.emit(());
            }
            (Event::FixAll, _) => self.mend(Mend::Apply),
            (Event::QuickFix, _) => {
                let editor = self.editor();
                self.dispatch(Action::QuickFixAsked(Cursor {
                    at: editor.cursor(),
                    line_start: editor.line_start(),
                }));
            }
            (Event::Reached(index), Some(report)) => {
                if let Some(problem) = report.findings.problems.get(index) {
                    let message = problem.message.replace('`', "");
                    self.editor()
                        .announce(&format!("{}: {message}", severity_name(problem.severity)));
                }
            }
            _ => {}
        }
    }
}
