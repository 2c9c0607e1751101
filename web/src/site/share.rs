use gloo::timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::secrets::Screen;
use crate::Checker;
use crate::components::dialog::Dialog;
use crate::snapshot::{LinkTooLong, Snapshot};
use crate::transfer::copy;

/// Past this, chat tools and mail programs begin to cut links.
const LONG_LINK_BYTES: usize = 8_000;
const SLOW_MS: u32 = 500;

#[derive(PartialEq, Properties)]
pub(super) struct ShareProps {
    pub(super) snapshot: Snapshot,
    pub(super) checker: Checker,
    pub(super) on_close: Callback<Option<usize>>,
}

/// Makes a link, but asks first if it would hold a Secret.
#[component]
pub(super) fn ShareDialog(
    ShareProps {
        snapshot,
        checker,
        on_close,
    }: &ShareProps,
) -> Html {
    let (approved, screened) = (use_state(|| None), use_state(|| None));
    let (mut kept, mut screen, set_screened) = (snapshot.clone(), Screen::new(checker.clone()), screened.setter());
    use_effect_with((), move |()| {
        spawn_local(async move {
            let found = screen.remove_secrets(&mut kept).await;
            set_screened.set(Some(found.map(|found| found.then_some(kept))));
        });
    });
    // A dialog that gave way at once would flicker, and lose the place of the focus.
    let is_slow = use_state(|| false);
    let set_slow = is_slow.setter();
    use_effect_with((), move |()| {
        let timer = Timeout::new(SLOW_MS, move || set_slow.set(true));
        move || drop(timer)
    });
    let redacted = match (Option::clone(&approved), &*screened) {
        (Some(snapshot), _) => return html! { <LinkDialog {snapshot} {on_close} /> },
        (None, Some(Ok(None))) => return html! { <LinkDialog snapshot={snapshot.clone()} {on_close} /> },
        (None, Some(Ok(Some(redacted)))) => redacted.clone(),
        (None, None) if !*is_slow => return Html::default(),
        (None, waiting) => {
            let content = match waiting {
                Some(Err(failure)) => {
                    html! { <p>{ format!("{failure} No link was made, because the text may hold a Secret.") }</p> }
                }
                _ => html! { <p class="spinner">{ "Looking for Secrets…" }</p> },
            };
            return html! { <Dialog key="waiting" title="Share" {on_close}><div aria-live="polite">{ content }</div></Dialog> };
        }
    };
    let (choices, on_close) = ([snapshot.clone(), redacted], on_close.clone());
    let on_close = Callback::from(move |answer: Option<usize>| match answer {
        Some(index) => approved.set(Some(choices[index].clone())),
        None => on_close.emit(None),
    });
    html! {
        <Dialog key="asking" title="This holds a Secret" dismiss="Cancel" answers={vec!["Include it", "Leave it out"]} {on_close}>
            <p>{ "Whoever gets the link can read all that is in it, and it cannot be taken back." }</p>
        </Dialog>
    }
}

#[derive(PartialEq, Properties)]
struct LinkProps {
    snapshot: Snapshot,
    on_close: Callback<Option<usize>>,
}

#[component]
fn LinkDialog(LinkProps { snapshot, on_close }: &LinkProps) -> Html {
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
