//! Does what has to be done to the stored drafts, one thing at a time and in order.

use std::collections::VecDeque;

use futures::channel::mpsc::UnboundedReceiver;
use futures::future::OptionFuture;
use futures::{FutureExt, StreamExt};
use yew::Callback;
use yew::platform::spawn_local;

use super::{News, NotSaved, START_ID, bookmark, store};
use crate::Checker;
use crate::site::secrets::Screen;
use crate::snapshot::Snapshot;

pub(super) enum Order {
    /// The number counts the saves that were asked for.
    Save(u32, Place, Box<Snapshot>),
    Remove(String),
    List,
}

#[derive(PartialEq)]
pub(super) enum Place {
    Draft(String),
    /// It holds nothing that the window has made, so only the window's own reload needs it.
    Window,
    /// It holds no work, and is how the next new window starts.
    Start,
}

pub(super) async fn keep(checker: Checker, mut orders: UnboundedReceiver<Order>, on_news: Callback<News>) {
    let mut screen = Screen::new(checker);
    let mut waiting = VecDeque::new();
    loop {
        if waiting.is_empty() {
            waiting.extend(orders.next().await);
        }
        waiting.extend(std::iter::from_fn(|| orders.next().now_or_never()?));
        match (waiting.pop_front(), waiting.front()) {
            // Typing may be quicker than saving.
            (Some(Order::Save(_, place, _)), Some(Order::Save(_, next, _))) if place == *next => {}
            (Some(Order::Save(number, place, mut snapshot)), _) => {
                let Ok(held_secret) = screen.remove_secrets(&mut snapshot).await else {
                    on_news.emit(News::Saved(number, Err(NotSaved::Unseen)));
                    continue;
                };
                // The next keystroke does not wait for the disk, because the page may close before that answers.
                let (writing, on_news) = (put(place, &snapshot), on_news.clone());
                spawn_local(async move { on_news.emit(News::Saved(number, writing.await.map(|()| held_secret))) });
            }
            (Some(Order::Remove(id)), _) => store::remove(&id).await,
            (Some(Order::List), _) => on_news.emit(News::Listed(store::list().await)),
            (None, _) => return,
        }
    }
}

/// Starts at once. `snapshot` must hold no Secrets.
fn put(place: Place, snapshot: &Snapshot) -> impl Future<Output = Result<(), NotSaved>> + use<> {
    let (own_id, stored_as) = match &place {
        Place::Draft(id) => (id.as_str(), Some(id.as_str())),
        Place::Window => ("", None),
        Place::Start => ("", Some(START_ID)),
    };
    let json = snapshot.to_json();
    bookmark::write(own_id, Some(&json));
    let writing = stored_as.map(|id| store::write(id, snapshot.title(), &json));
    OptionFuture::from(writing).map(|outcome| outcome.unwrap_or(Ok(())))
}
