use std::cell::Cell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use manifix_protocol::{Answer, Task};
use yew::prelude::*;

use super::{Asset, Failure, Progress, Subject};

/// A question that a component keeps asking, and how it stands.
#[derive(Clone, PartialEq)]
pub(crate) struct Inquiry {
    /// Stays until the next one replaces it, so that nothing flickers.
    pub(crate) answer: Option<Rc<Answer>>,
    /// Whether the question has changed since the last answer or failure.
    pub(crate) is_pending: bool,
    pub(crate) downloading: Option<Asset>,
    pub(crate) failure: Option<Failure>,
    pub(crate) retry: Callback<MouseEvent>,
}

type Question = (Subject, Option<Task>, u32);

/// Asks `task`, and again whenever it or its subject has changed and then stayed the same for `pause_ms`.
#[hook]
pub(crate) fn use_answer(subject: &Subject, task: Option<Task>, pause_ms: u32) -> Inquiry {
    let (tries, downloading) = (use_state(|| 0), use_state(|| None));
    let outcome = use_state(|| None::<(Question, Result<Rc<Answer>, Failure>)>);
    let question: Question = (subject.clone(), task, *tries);

    let (set_downloading, set_outcome) = (downloading.setter(), outcome.setter());
    let pause_ms = if outcome.is_some() { pause_ms } else { 0 };
    use_effect_with(question.clone(), move |question| {
        let (asked, (subject, task, _)) = (question.clone(), question.clone());
        let on_progress = Callback::from(move |progress| {
            let result = match progress {
                Progress::Downloading(asset) => return set_downloading.set(Some(asset)),
                Progress::Answered(answer) => Ok(Rc::new(answer)),
                Progress::Failed(failure) => Err(failure),
            };
            set_downloading.set(None);
            set_outcome.set(Some((asked.clone(), result)));
        });
        let ticket = Rc::new(Cell::new(None));
        let slot = ticket.clone();
        let pause = task.map(|task| Timeout::new(pause_ms, move || slot.set(Some(subject.ask(task, on_progress)))));
        move || drop((pause, ticket))
    });

    let current = outcome.as_ref().filter(|(asked, _)| *asked == question);
    Inquiry {
        answer: outcome.as_ref().and_then(|(_, result)| result.clone().ok()),
        is_pending: current.is_none(),
        downloading: *downloading,
        failure: current.and_then(|(_, result)| result.clone().err()),
        retry: Callback::from(move |_| tries.set(*tries + 1)),
    }
}
