//! Keeps the work across reloads.
//!
//! A window writes only to a draft that it has made. It makes one when the user first changes what it shows, be that
//! an example, a link or another window's draft. So no window can lose the work of another, and looking leaves nothing
//! behind. A draft goes only when the user clears or deletes it.

mod bookmark;
mod keeper;
mod store;

use std::fmt;
use std::rc::Rc;

use futures::channel::mpsc::{UnboundedSender, unbounded};
use js_sys::{Date, Math};
use yew::Callback;

use self::bookmark::Bookmark;
pub(super) use self::bookmark::hand_over;
use self::keeper::{Order, Place};
pub(super) use self::store::Entry;
use crate::Checker;
use crate::snapshot::{Snapshot, Unreadable};

/// Of the one draft without work. It carries the mode and the version to the next new window, and is never listed.
const START_ID: &str = "start";

pub(super) struct Drafts {
    standing: Standing,
    /// Newest first.
    entries: Vec<Entry>,
    orders: UnboundedSender<Order>,
    /// How many saves were asked for, and the last of them that was done.
    asked: u32,
    done: u32,
}

/// Whose work the window shows.
#[derive(Clone)]
pub(super) enum Standing {
    /// It is written to the draft with this id.
    Own(String),
    /// It is as it was opened, from the draft with this id if from any.
    Opened(Rc<Snapshot>, Option<String>),
    /// The same, from the link in the address bar.
    Link(Rc<Snapshot>),
}

/// A stored draft, read.
pub struct Found {
    pub(super) snapshot: Result<Snapshot, Unreadable>,
    pub(super) id: Option<String>,
    pub(super) is_own: bool,
}

pub enum News {
    /// The number of a save, and whether a Secret was left out of it.
    Saved(u32, Result<bool, NotSaved>),
    Listed(Vec<Entry>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum NotSaved {
    Blocked,
    Full,
    Unseen,
}

impl fmt::Display for NotSaved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self {
            Self::Blocked => "the browser's storage is blocked",
            Self::Full => "the browser's storage is full",
            Self::Unseen => "the checker could not search it for Secrets",
        };
        write!(
            f,
            "Your draft is not saved, because {cause}. Download what you want to keep."
        )
    }
}

/// What this window showed before a reload, or else the newest draft of any.
pub(super) async fn resume() -> Option<Found> {
    let unlisted = |json: &str| Found {
        snapshot: Snapshot::from_json(json),
        id: None,
        is_own: false,
    };
    let ((Bookmark { id, shown }, is_own), migrated) = (Bookmark::read(), store::migrate().await);
    let found = match (id, shown) {
        (Some(id), shown) if !id.is_empty() => {
            if let Some(json) = shown.filter(|_| is_own) {
                complete(&id, &json).await;
            }
            find(id).await.map(|found| Found { is_own, ..found })
        }
        (_, Some(json)) => return Some(unlisted(&json)),
        (Some(_), None) if migrated.is_none() => return None,
        _ => None,
    };
    let found = match found {
        Some(found) => Some(found),
        None => newest().await,
    };
    let found = found.or_else(|| migrated.as_deref().map(unlisted));
    match &found {
        Some(Found {
            snapshot: Ok(_),
            is_own: true,
            ..
        }) => {}
        Some(Found {
            snapshot: Ok(snapshot), ..
        }) => bookmark::write("", Some(&snapshot.to_json())),
        _ => bookmark::write("", None),
    }
    found
}

async fn newest() -> Option<Found> {
    find(store::list().await.into_iter().next()?.id).await
}

/// Finishes a save that a reload has cut short.
async fn complete(id: &str, json: &str) {
    if store::read(id).await.as_deref() != Some(json)
        && let Ok(snapshot) = Snapshot::from_json(json)
    {
        store::write(id, snapshot.title(), json).await.ok();
    }
}

pub(super) async fn find(id: String) -> Option<Found> {
    Some(Found {
        snapshot: Snapshot::from_json(&store::read(&id).await?),
        id: Some(id),
        is_own: false,
    })
}

impl Drafts {
    pub(super) fn new(checker: Checker, on_news: Callback<News>) -> Self {
        let (orders, received) = unbounded();
        yew::platform::spawn_local(keeper::keep(checker, received, on_news));
        Self {
            standing: Standing::Opened(Rc::default(), None),
            entries: Vec::new(),
            orders,
            asked: 0,
            done: 0,
        }
    }

    pub(super) fn standing(&self) -> &Standing {
        &self.standing
    }

    /// The draft that was written to until now stays, as an earlier one.
    pub(super) fn turn_to(&mut self, standing: Standing) {
        self.standing = standing;
        self.refresh();
    }

    pub(super) fn save(&mut self, snapshot: Snapshot, holds_work: bool) {
        let place = match &self.standing {
            Standing::Link(opened) if opened.has_work_of(&snapshot) => return,
            _ if !holds_work => {
                self.clear();
                Place::Start
            }
            Standing::Opened(opened, _) if opened.has_work_of(&snapshot) => Place::Window,
            Standing::Own(id) => Place::Draft(id.clone()),
            Standing::Opened(..) | Standing::Link(_) => {
                let id = format!("{}.{}", Date::now() as u64, (Math::random() * 1e9) as u32);
                self.standing = Standing::Own(id.clone());
                Place::Draft(id)
            }
        };
        self.asked += 1;
        self.order(Order::Save(self.asked, place, Box::new(snapshot)));
    }

    /// Removes the window's own draft, if it has one.
    fn clear(&mut self) {
        if let Standing::Own(id) = std::mem::replace(&mut self.standing, Standing::Opened(Rc::default(), None)) {
            self.remove(id);
        }
    }

    pub(super) fn remove(&mut self, id: String) {
        self.entries.retain(|entry| entry.id != id);
        self.order(Order::Remove(id));
    }

    /// Other windows may have made drafts.
    pub(super) fn refresh(&self) {
        self.order(Order::List);
    }

    pub(super) fn hear(&mut self, news: News) {
        match news {
            News::Saved(number, Ok(_)) => self.done = self.done.max(number),
            News::Saved(_, Err(_)) => {}
            News::Listed(entries) => self.entries = entries,
        }
    }

    pub(super) fn is_saved(&self) -> bool {
        self.done == self.asked
    }

    /// All but the one that is shown, newest first.
    pub(super) fn earlier(&self) -> impl Iterator<Item = &Entry> {
        let shown = match &self.standing {
            Standing::Own(id) | Standing::Opened(_, Some(id)) => id.as_str(),
            Standing::Opened(_, None) | Standing::Link(_) => "",
        };
        self.entries
            .iter()
            .filter(move |entry| entry.id != shown && entry.id != START_ID)
    }

    fn order(&self, order: Order) {
        self.orders
            .unbounded_send(order)
            .expect("the keeper runs for as long as a sender lives");
    }
}
