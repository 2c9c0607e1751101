//! Ties the editor, the checker and the state together: every side effect of the page is here.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use manifix_protocol::{Request, Revision, Task};
use yew::prelude::*;

use crate::checker::Checker;
use crate::components::Choice;
use crate::state::{Action, Origin, Proposal, State, Verdict};
use crate::{EXAMPLES, Editor};

/// The pause in typing after which the text is checked, so that half a word is not underlined at every key.
const TYPING_PAUSE_MS: u32 = 150;

pub(crate) struct Session {
    pub(crate) editor: Rc<Editor>,
    checker: Checker,
    dispatcher: UseReducerDispatcher<State>,
}

/// Starts a session on the opening example, and keeps its verdict up to date.
#[hook]
pub(crate) fn use_session(assets: AttrValue) -> (Rc<Session>, UseReducerHandle<State>) {
    let state = use_reducer(State::default);
    let session = use_memo((), |()| Session::start(assets, state.dispatcher()));

    let typing = state.origin == Origin::User && state.verdict != Verdict::Awaited;
    let checking = session.clone();
    use_effect_with((state.revision, state.retries), move |&(revision, _)| {
        let pause =
            Timeout::new(if typing { TYPING_PAUSE_MS } else { 0 }, move || checking.request(revision, Task::Check));
        move || drop(pause)
    });

    let accepting = session.clone();
    use_effect_with(state.proposal.clone(), move |proposal| {
        if let Some(sure) = proposal.clone().filter(|proposal| !proposal.needs_review) {
            accepting.accept(sure);
        }
    });
    (session, state)
}

impl Session {
    fn start(assets: AttrValue, dispatcher: UseReducerDispatcher<State>) -> Self {
        let answers = dispatcher.clone();
        let checker = Checker::start(assets, Callback::from(move |action| answers.dispatch(action)));
        Self { editor: Rc::new(Editor::new(EXAMPLES[0].text)), checker, dispatcher }
    }

    pub(crate) fn dispatch(&self, action: Action) {
        self.dispatcher.dispatch(action);
    }

    pub(crate) fn request(&self, revision: Revision, task: Task) {
        let text = self.editor.text();
        if text.trim_ascii().is_empty() {
            self.dispatch(Action::FoundBlank(revision));
        } else {
            self.checker.submit(Request { revision, task, text });
        }
    }

    pub(crate) fn choose(&self, choice: Choice) {
        match choice {
            Choice::Show(revision, range) => self.editor.select(revision, range),
            Choice::Apply(revision, fix) => {
                if self.editor.apply(revision, &fix) {
                    self.dispatch(Action::Attributed(Origin::Fixes([fix.title].into())));
                }
            }
        }
        self.editor.focus();
    }

    pub(crate) fn accept(&self, proposal: Rc<Proposal>) {
        if self.editor.rewrite(proposal.revision, &proposal.repair.text) {
            self.dispatch(Action::Attributed(Origin::Fixes(proposal.repair.applied.as_slice().into())));
            self.editor.focus();
        }
    }

    pub(crate) fn load_example(&self, index: usize) {
        self.editor.load(EXAMPLES[index].text);
        self.dispatch(Action::Attributed(Origin::Example(index)));
    }

    pub(crate) fn undo(&self) {
        self.editor.undo();
        self.editor.focus();
    }
}
