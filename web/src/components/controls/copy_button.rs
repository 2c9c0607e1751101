use std::time::Duration;

use yew::platform::{spawn_local, time::sleep};
use yew::prelude::*;

use super::{Icon, icon_button};
use crate::transfer::copy;

const FEEDBACK: Duration = Duration::from_secs(3);

#[derive(PartialEq, Properties)]
pub(crate) struct CopyButtonProps {
    pub(crate) label: &'static str,
    /// Asked only on a click, because the text may be long.
    pub(crate) text: Callback<(), String>,
}

#[component]
pub(crate) fn CopyButton(CopyButtonProps { label, text }: &CopyButtonProps) -> Html {
    let copied = use_state(|| None);
    let (text, set_copied) = (text.clone(), copied.setter());
    let onclick = Callback::from(move |_| {
        let (text, set_copied) = (text.emit(()), set_copied.clone());
        spawn_local(async move {
            set_copied.set(Some(copy(&text).await));
            sleep(FEEDBACK).await;
            set_copied.set(None);
        });
    });
    let (icon, feedback) = match *copied {
        None => (Icon::COPY, ""),
        Some(true) => (Icon::DONE, "Copied"),
        Some(false) => (Icon::COPY, "The browser did not allow copying"),
    };
    html! {
        <span class="copy">
            { icon_button(icon, *label, Some(onclick)) }
            <span class="feedback" aria-live="polite">{ feedback }</span>
        </span>
    }
}
