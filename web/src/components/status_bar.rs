use yew::prelude::*;

/// The line under the editor: the way to the cursor through the schema. A click on a step explains it.
pub(super) fn status_bar(trail: &[(String, Option<String>)], on_explain: &Callback<Option<String>>) -> Html {
    let step = |(label, path): &(String, Option<String>)| {
        let Some(path) = path.clone() else {
            return html! { <li>{ label }</li> };
        };
        // Not a stop for Tab: F1 in the editor does the same.
        html! { <li><button tabindex="-1" onclick={on_explain.reform(move |_| Some(path.clone()))}>{ label }</button></li> }
    };
    html! {
        <div class="status-bar">
            <ol class="trail" aria-label="Path at the cursor">{ for trail.iter().map(step) }</ol>
            <p class="keys"><kbd>{ "Esc" }</kbd>{ " then " }<kbd>{ "Tab" }</kbd>{ " leaves the editor" }</p>
        </div>
    }
}
