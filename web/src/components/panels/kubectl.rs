use manifix_protocol::assist::Place;
use manifix_protocol::{Answer, Help, Task};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::checker::{Subject, use_answer};
use crate::components::waiting::waiting;
use crate::session::TYPING_PAUSE_MS;

#[derive(PartialEq, Properties)]
pub(crate) struct KubectlProps {
    pub(crate) subject: Subject,
    pub(crate) error: AttrValue,
    pub(crate) on_error: Callback<AttrValue>,
}

/// Takes an error from kubectl, and jumps to the place that it means.
#[component]
pub(crate) fn Kubectl(
    KubectlProps {
        subject,
        error,
        on_error,
    }: &KubectlProps,
) -> Html {
    let jump_is_due = use_mut_ref(|| false);
    let task = (!error.trim().is_empty()).then(|| Task::Assist(Help::Locate(error.to_string())));
    let inquiry = use_answer(subject, task, TYPING_PAUSE_MS);
    let places = match inquiry.answer.as_deref() {
        Some(Answer::Places(places)) => Some(places),
        _ => None,
    };

    let (editor, edits) = (subject.editor.clone(), subject.edits);
    let show = Callback::from(move |place: Place| {
        editor.select(edits, place.range.start, place.range.end);
        editor.focus();
    });
    // Only after a paste: not while the error is typed, nor when the text is edited.
    let (first, jump, due) = (
        places.and_then(|places| places.first().cloned()),
        show.clone(),
        jump_is_due.clone(),
    );
    use_effect_with(inquiry.is_pending, move |&is_pending| {
        if !is_pending
            && due.take()
            && let Some(first) = first
        {
            jump.emit(first);
        }
    });

    let on_error = on_error.clone();
    let oninput = move |event: InputEvent| {
        let typed = event.target_unchecked_into::<HtmlTextAreaElement>().value();
        // A phone's keyboard pastes by inserting text.
        jump_is_due.replace(event.input_type() == "insertFromPaste" || event.data().is_some_and(|it| it.len() > 20));
        on_error.emit(typed.into());
    };
    let place = |place: &Place| {
        let shown = place.clone();
        html! {
            <li>
                <button onclick={show.reform(move |_| shown.clone())}>
                    <span>{ &place.message }</span>
                    <span class="muted">{ if place.exact { "Show the place" } else { "Show the nearest place" } }</span>
                </button>
            </li>
        }
    };
    let content = match places {
        _ if error.trim().is_empty() => Html::default(),
        Some(places) if places.is_empty() => html! { <p class="muted">{ "That names no place in this text." }</p> },
        Some(places) => html! { <ul class="fields" aria-label="Places">{ for places.iter().map(place) }</ul> },
        None => waiting(&inquiry),
    };
    html! {
        <>
            <label class="field">
                <span>{ "Paste an error from kubectl, to jump to the place that it means" }</span>
                <textarea rows="5" spellcheck="false" value={error} {oninput} />
            </label>
            <div aria-live="polite">{ content }</div>
        </>
    }
}
