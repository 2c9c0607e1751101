//! Does what has to be done to the stored drafts, one thing at a time and in order.

use std::collections::VecDeque;

use futures::channel::mpsc::UnboundedReceiver;
use futures::{FutureExt, StreamExt};
use yew::Callback;

use super::bookmark::Bookmark;
use super::{News, NotSaved, START_ID, store};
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
            (Some(Order::Save(number, place, snapshot)), _) => {
                on_news.emit(News::Saved(number, save(&mut screen, place, *snapshot).await));
            }
            (Some(Order::Remove(id)), _) => store::remove(&id).await,
            (Some(Order::List), _) => on_news.emit(News::Listed(store::list().await)),
            (None, _) => return,
        }
    }
}

/// Tells whether a Secret was left out.
async fn save(screen: &mut Screen, place: Place, mut snapshot: Snapshot) -> Result<bool, NotSaved> {
    let held_secret = screen.remove_secrets(&mut snapshot).await.map_err(|_| NotSaved::Unseen)?;
    match place {
        Place::Draft(id) => {
            // First, because the page may close before it hears that the draft was written.
            Bookmark::Draft { id: id.clone(), is_own: true }.write();
            store::write(&id, &snapshot).await?;
        }
        Place::Window => Bookmark::Shown(snapshot.to_json()).write(),
        Place::Start => {
            Bookmark::Shown(snapshot.to_json()).write();
            store::write(START_ID, &snapshot).await?;
        }
    }
    Ok(held_secret)
}
