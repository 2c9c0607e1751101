//! A button that copies a text to the clipboard, and says whether that worked.

use std::time::Duration;

use yew::platform::{spawn_local, time::sleep};
use yew::prelude::*;

use super::{Icon, icon_button};
use crate::transfer::copy;

const FEEDBACK_DURATION: Duration = Duration::from_secs(3);

#[derive(PartialEq, Properties)]
pub(crate) struct CopyButtonProps {
    pub(crate) label: &'static str,
    /// Called only on a click, because the text may be long.
    pub(crate) text: Callback<(), String>,
}

#[component]
pub(crate) fn CopyButton(CopyButtonProps { label, text }: &CopyButtonProps) -> Html {
    let copied = use_state(|| None);
    let text = text.clone();
    let set_copied = copied.setter();
    let onclick = Callback::from(move |_| {
        let text = text.emit(());
        let set_copied = set_copied.clone();
        spawn_local(async move {
            let was_copied = copy(&text).await;
            set_copied.set(Some(was_copied));
            sleep(FEEDBACK_DURATION).await;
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
