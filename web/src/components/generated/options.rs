//! Inputs that change the generator's options.

use manifix_protocol::Options;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// The current options, and where to report new ones.
#[derive(Clone, Copy)]
pub(super) struct Form<'a> {
    pub(super) options: &'a Options,
    pub(super) on_options: &'a Callback<Options>,
}

impl Form<'_> {
    /// A callback that reports the options as `change` leaves them.
    pub(super) fn changing<Input: 'static>(self, change: impl Fn(&mut Options, Input) + 'static) -> Callback<Input> {
        let options = self.options.clone();
        self.on_options.reform(move |input| {
            let mut options = options.clone();
            change(&mut options, input);
            options
        })
    }
}

/// While it is empty, it shows `default_value` and reports `None`.
pub(super) fn text_field(
    label: &'static str,
    typed: Option<String>,
    default_value: &str,
    on_input: Callback<Option<String>>,
) -> Html {
    let oninput = on_input.reform(|event: InputEvent| {
        let value = event.target_unchecked_into::<HtmlInputElement>().value();
        let typed = value.trim();
        (!typed.is_empty()).then(|| typed.to_owned())
    });
    let value = typed.unwrap_or_default();
    let placeholder = default_value.to_owned();
    html! {
        <label class="field">
            <span>{ label }</span>
            <input {value} {placeholder} autocomplete="off" spellcheck="false" autocapitalize="off" {oninput} />
        </label>
    }
}

pub(super) fn checkbox(label: &str, checked: bool, on_toggle: Callback<bool>) -> Html {
    let onchange = on_toggle.reform(move |_| !checked);
    html! { <label class="check"><input type="checkbox" autocomplete="off" {checked} {onchange} />{ label }</label> }
}
