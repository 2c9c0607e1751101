//! The panel that takes an error from kubectl, and jumps to the place that it means.

use manifix_protocol::assist::Place;
use manifix_protocol::{AssistQuery, Query, QueryResult};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::checker::{QueryTarget, use_query};
use crate::components::waiting::waiting;
use crate::session::TYPING_PAUSE_MS;

/// A phone's keyboard pastes by inserting text, so an insertion longer than this counts as a paste.
const MAX_TYPED_BYTES: usize = 20;

#[derive(PartialEq, Properties)]
pub(crate) struct KubectlProps {
    pub(crate) target: QueryTarget,
    pub(crate) error: AttrValue,
    pub(crate) on_error: Callback<AttrValue>,
}

#[component]
pub(crate) fn Kubectl(props: &KubectlProps) -> Html {
    let KubectlProps {
        target,
        error,
        on_error,
    } = props;
    let jump_is_due = use_mut_ref(|| false);
    let query = (!error.trim().is_empty()).then(|| Query::Assist(AssistQuery::Locate(error.to_string())));
    let request = use_query(target, query, TYPING_PAUSE_MS);
    let places = match request.result.as_deref() {
        Some(QueryResult::Places(places)) => Some(places),
        _ => None,
    };

    let editor = target.editor.clone();
    let revision = target.revision;
    let show = Callback::from(move |place: Place| {
        editor.select(revision, place.range.start, place.range.end);
        editor.focus();
    });
    // The jump follows only a paste: not the typing of an error, nor an edit of the text.
    use_effect_with(request.is_pending, {
        let first_place = places.and_then(|places| places.first().cloned());
        let show = show.clone();
        let jump_is_due = jump_is_due.clone();
        move |&is_pending| {
            if is_pending {
                return;
            }
            let was_due = jump_is_due.take();
            if was_due && let Some(place) = first_place {
                show.emit(place);
            }
        }
    });

    // Someone who has gone on to the editor would type over what a late jump selects.
    let onblur = {
        let jump_is_due = jump_is_due.clone();
        move |_| _ = jump_is_due.take()
    };
    let on_error = on_error.clone();
    let oninput = move |event: InputEvent| {
        let typed = event.target_unchecked_into::<HtmlTextAreaElement>().value();
        let is_long_insertion = event.data().is_some_and(|inserted| inserted.len() > MAX_TYPED_BYTES);
        jump_is_due.replace(event.input_type() == "insertFromPaste" || is_long_insertion);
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
        None => waiting(&request),
    };
    html! {
        <>
            <label class="field">
                <span>{ "Paste an error from kubectl, to jump to the place that it means" }</span>
                <textarea rows="5" spellcheck="false" value={error} {oninput} {onblur} />
            </label>
            <div aria-live="polite">{ content }</div>
        </>
    }
}
