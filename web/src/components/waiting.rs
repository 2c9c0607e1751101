//! What is shown in place of a result that has not come: a spinner, or the failure.

use yew::prelude::*;

use super::controls::button;
use crate::checker::QueryState;

pub(super) fn waiting(request: &QueryState) -> Html {
    match (request.failure, request.downloading) {
        (Some(failure), _) => html! {
            <div class="note waiting" role="alert">
                <p>{ failure.to_string() }</p>
                { button("Try again", request.retry.clone()) }
            </div>
        },
        (None, Some(asset)) => html! { <p class="waiting spinner">{ format!("Loading the {asset}…") }</p> },
        (None, None) => html! { <p class="waiting spinner">{ "Working…" }</p> },
    }
}
