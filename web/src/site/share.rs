//! The dialogs that make a share link.

use gloo::timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::redactor::Redactor;
use crate::WorkerClient;
use crate::checker::Failure;
use crate::components::dialog::Dialog;
use crate::snapshot::{LinkTooLong, Snapshot};
use crate::transfer::copy;

/// Chat tools and mail programs may cut a link that is longer than this, so the dialog warns of one.
const LONG_LINK_BYTES: usize = 8_000;
/// How long the search for Secrets runs before a dialog says so. One that gave way to the next at once would flicker,
/// and lose the place of the focus.
const SPINNER_DELAY_MS: u32 = 500;

#[derive(PartialEq, Properties)]
pub(super) struct ShareProps {
    pub(super) snapshot: Snapshot,
    pub(super) checker: WorkerClient,
    pub(super) on_close: Callback<Option<usize>>,
}

/// How far the search for Secrets has come.
enum SecretSearch {
    Running,
    NoneFound,
    /// The snapshot without its Secrets.
    Found(Box<Snapshot>),
    Failed(Failure),
}

/// Makes a link, but asks first if it would hold a Secret.
#[component]
pub(super) fn ShareDialog(props: &ShareProps) -> Html {
    let ShareProps {
        snapshot,
        checker,
        on_close,
    } = props;
    // The page stays live during the search, and only what was searched may get into the link.
    let snapshot = use_memo((), |()| snapshot.clone());
    let snapshot = &*snapshot;
    // What the user chose to share, when asked about a Secret.
    let approved = use_state(|| None::<Snapshot>);
    let search = use_state(|| SecretSearch::Running);
    use_effect_with((), {
        let mut snapshot = snapshot.clone();
        let mut redactor = Redactor::new(checker.clone());
        let set_search = search.setter();
        move |()| {
            spawn_local(async move {
                let outcome = match redactor.remove_secrets(&mut snapshot).await {
                    Ok(true) => SecretSearch::Found(Box::new(snapshot)),
                    Ok(false) => SecretSearch::NoneFound,
                    Err(failure) => SecretSearch::Failed(failure),
                };
                set_search.set(outcome);
            });
        }
    });
    let is_slow = use_state(|| false);
    let set_slow = is_slow.setter();
    use_effect_with((), move |()| {
        let timer = Timeout::new(SPINNER_DELAY_MS, move || set_slow.set(true));
        move || drop(timer)
    });

    if let Some(approved) = &*approved {
        return html! { <LinkDialog snapshot={approved.clone()} {on_close} /> };
    }
    match &*search {
        SecretSearch::NoneFound => html! { <LinkDialog snapshot={snapshot.clone()} {on_close} /> },
        SecretSearch::Running if !*is_slow => Html::default(),
        SecretSearch::Running => status_dialog(html! { <p class="spinner">{ "Looking for Secrets…" }</p> }, on_close),
        SecretSearch::Failed(failure) => {
            let message = format!("{failure} No link was made, because the text may hold a Secret.");
            status_dialog(html! { <p>{ message }</p> }, on_close)
        }
        SecretSearch::Found(redacted) => {
            let buttons = vec!["Include it", "Leave it out"];
            let choices = [snapshot.clone(), Snapshot::clone(redacted)];
            let on_close = on_close.clone();
            let on_close = Callback::from(move |pressed: Option<usize>| match pressed {
                Some(index) => approved.set(Some(choices[index].clone())),
                None => on_close.emit(None),
            });
            html! {
                <Dialog key="asking" title="This holds a Secret" dismiss="Cancel" {buttons} {on_close}>
                    <p>{ "Whoever gets the link can read all that is in it, and it cannot be taken back." }</p>
                </Dialog>
            }
        }
    }
}

fn status_dialog(message: Html, on_close: &Callback<Option<usize>>) -> Html {
    html! { <Dialog key="waiting" title="Share" {on_close}><div aria-live="polite">{ message }</div></Dialog> }
}

#[derive(PartialEq, Properties)]
struct LinkProps {
    snapshot: Snapshot,
    on_close: Callback<Option<usize>>,
}

struct MadeLink {
    link: String,
    /// Whether it is on the clipboard.
    copied: bool,
}

/// Makes the link, copies it and shows it.
#[component]
fn LinkDialog(LinkProps { snapshot, on_close }: &LinkProps) -> Html {
    let outcome = use_state(|| None::<Result<MadeLink, LinkTooLong>>);
    let snapshot = snapshot.clone();
    let set_outcome = outcome.setter();
    use_effect_with((), move |()| {
        spawn_local(async move {
            let made = make_and_copy_link(&snapshot).await;
            set_outcome.set(Some(made));
        });
    });
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    let content = match &*outcome {
        None => html! { <p class="spinner">{ "Making the link…" }</p> },
        Some(Err(LinkTooLong)) => {
            html! { <p>{ "This is too much for a link. Download the files and send those." }</p> }
        }
        Some(Ok(MadeLink { link, copied })) => html! {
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

async fn make_and_copy_link(snapshot: &Snapshot) -> Result<MadeLink, LinkTooLong> {
    let link = snapshot.link(&site_url()).await?;
    let copied = copy(&link).await;
    Ok(MadeLink { link, copied })
}

/// The page's address without its fragment.
pub(super) fn site_url() -> String {
    let mut url = gloo::utils::window().location().href().unwrap_or_default();
    url.truncate(url.find('#').unwrap_or(url.len()));
    url
}
