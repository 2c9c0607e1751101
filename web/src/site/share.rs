use web_sys::HtmlInputElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::components::dialog::Dialog;
use crate::snapshot::{LinkTooLong, Snapshot};
use crate::transfer::copy;

/// Past this, chat tools and mail programs begin to cut links.
const LONG_LINK_BYTES: usize = 8_000;

#[derive(PartialEq, Properties)]
pub(super) struct ShareProps {
    pub(super) snapshot: Snapshot,
    pub(super) on_close: Callback<Option<usize>>,
}

/// Makes a link, but asks first if it would hold a Secret.
#[component]
pub(super) fn ShareDialog(ShareProps { snapshot, on_close }: &ShareProps) -> Html {
    let approved = use_state(|| None);
    let mut redacted = snapshot.clone();
    let safe = (!redacted.remove_secrets()).then(|| snapshot.clone());
    if let Some(snapshot) = Option::clone(&approved).or(safe) {
        return html! { <LinkDialog {snapshot} {on_close} /> };
    }
    let (choices, on_close) = ([snapshot.clone(), redacted], on_close.clone());
    let on_close = Callback::from(move |answer: Option<usize>| match answer {
        Some(index) => approved.set(Some(choices[index].clone())),
        None => on_close.emit(None),
    });
    html! {
        <Dialog title="This holds a Secret" dismiss="Cancel" answers={vec!["Include it", "Leave it out"]} {on_close}>
            <p>{ "Whoever gets the link can read all that is in it, and it cannot be taken back." }</p>
        </Dialog>
    }
}

#[component]
fn LinkDialog(ShareProps { snapshot, on_close }: &ShareProps) -> Html {
    // The link, and whether it was copied.
    let outcome = use_state(|| None::<Result<(String, bool), LinkTooLong>>);
    let (snapshot, set_outcome) = (snapshot.clone(), outcome.setter());
    use_effect_with((), move |()| {
        spawn_local(async move {
            set_outcome.set(Some(match snapshot.link(&site_url()).await {
                Ok(link) => Ok((link.clone(), copy(&link).await)),
                Err(error) => Err(error),
            }));
        });
    });
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    let content = match &*outcome {
        None => html! { <p class="spinner">{ "Making the link…" }</p> },
        Some(Err(LinkTooLong)) => {
            html! { <p>{ "This is too much for a link. Download the files and send those." }</p> }
        }
        Some(Ok((link, copied))) => html! {
            <>
                <label class="field">
                    <span>{ if *copied { "The link is on your clipboard" } else { "Copy this link" } }</span>
                    <input readonly=true value={link.clone()} onfocus={select} />
                </label>
                <p class="muted">
                    { "It carries the tabs of this mode in itself. Nothing was uploaded." }
                    if link.len() > LONG_LINK_BYTES { { " It is long, so a chat tool may cut it short." } }
                </p>
            </>
        },
    };
    html! { <Dialog title="Share" {on_close}><div aria-live="polite">{ content }</div></Dialog> }
}

/// The page's address without its fragment.
pub(super) fn site_url() -> String {
    let mut url = gloo::utils::window().location().href().unwrap_or_default();
    url.truncate(url.find('#').unwrap_or(url.len()));
    url
}
