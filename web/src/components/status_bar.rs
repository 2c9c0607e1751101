//! The line under the editor.

use manifix_protocol::Breadcrumb;
use yew::prelude::*;

/// Shows the path to the cursor. A click on a breadcrumb explains its field.
pub(super) fn status_bar(breadcrumbs: &[Breadcrumb], on_explain: &Callback<Option<String>>) -> Html {
    let breadcrumb = |(label, path): &Breadcrumb| {
        let Some(path) = path.clone() else {
            return html! { <li>{ label }</li> };
        };
        let onclick = on_explain.reform(move |_| Some(path.clone()));
        // Tab skips it, because F1 in the editor does the same.
        html! { <li><button tabindex="-1" {onclick}>{ label }</button></li> }
    };
    html! {
        <div class="status-bar">
            <ol class="trail" aria-label="Path at the cursor">{ for breadcrumbs.iter().map(breadcrumb) }</ol>
            <p class="keys"><kbd>{ "Esc" }</kbd>{ " then " }<kbd>{ "Tab" }</kbd>{ " leaves the editor" }</p>
        </div>
    }
}
