use yew::prelude::*;

/// The line under the editor.
pub(super) fn status_bar() -> Html {
    html! {
        <div class="status-bar">
            <p class="keys"><kbd>{ "Esc" }</kbd>{ " then " }<kbd>{ "Tab" }</kbd>{ " leaves the editor" }</p>
        </div>
    }
}
