//! The panel that takes an earlier text to compare with: what is running, or the earlier CRD of Go types.

use manifix_protocol::{FileContext, InputType};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

pub(crate) fn compare(context: &FileContext, on_previous: &Callback<String>) -> Html {
    let label = match context.input_type {
        InputType::Go => "Compare with the earlier CRD: paste it, to see what your changes would break",
        _ => "Compare with what is running: paste the earlier manifests, or the output of kubectl get -o yaml",
    };
    let oninput = on_previous.reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    html! {
        <>
            <label class="field">
                <span>{ label }</span>
                <textarea rows="5" wrap="off" spellcheck="false" value={context.previous.clone()} {oninput} />
            </label>
            <p class="muted">{ "What it shows is under Problems. It is not kept in drafts or links." }</p>
        </>
    }
}
