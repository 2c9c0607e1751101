use yew::prelude::*;

use super::controls::button;
use crate::checker::Inquiry;

/// What stands in for an answer that has not come.
pub(super) fn waiting(inquiry: &Inquiry) -> Html {
    match (inquiry.failure, inquiry.downloading) {
        (Some(failure), _) => html! {
            <div class="note waiting" role="alert">
                <p>{ failure.to_string() }</p>
                { button("Try again", inquiry.retry.clone()) }
            </div>
        },
        (None, Some(asset)) => html! { <p class="waiting spinner">{ format!("Loading the {asset}…") }</p> },
        (None, None) => html! { <p class="waiting spinner">{ "Working…" }</p> },
    }
}
