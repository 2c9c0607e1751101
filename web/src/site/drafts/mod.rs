//! Keeps the work across reloads.
//!
//! A window writes only to a draft that it has made. It makes one when the user first changes what it shows, be that
//! an example, a link or another window's draft. So no window can lose the work of another, and looking leaves nothing
//! behind. A draft goes only when the user clears or deletes it.

mod load;
mod store;
mod window_state;
mod writer;

use std::fmt;
use std::rc::Rc;

use futures::channel::mpsc::{UnboundedSender, unbounded};
use js_sys::{Date, Math};
use yew::Callback;

pub(super) use self::load::{LoadedDraft, load, resume};
pub(super) use self::store::Entry;
pub(super) use self::window_state::{begin_handover, end_handover};
use self::writer::{Command, SaveTarget};
use crate::WorkerClient;
use crate::snapshot::Snapshot;

/// The id of the one draft without work. It carries the mode and the Kubernetes version to the next new window, and is
/// never listed.
const START_ID: &str = "start";

/// The drafts, as one window sees them.
pub(super) struct Drafts {
    origin: Origin,
    /// Newest first.
    entries: Vec<Entry>,
    commands: UnboundedSender<Command>,
    /// The number of the last save that was requested.
    last_requested: u32,
    /// The number of the last save that succeeded.
    last_saved: u32,
}

/// Where the window's content comes from, which decides where a change to it is saved.
#[derive(Clone)]
pub(super) enum Origin {
    /// The window's own draft, which has this id.
    Own(String),
    /// An example, or a draft that is not the window's own. The first change makes a new draft.
    Opened {
        /// The content as it was opened.
        snapshot: Rc<Snapshot>,
        draft_id: Option<String>,
    },
    /// The link in the address bar, with its content. The first change makes a new draft.
    Link(Rc<Snapshot>),
}

impl Origin {
    /// With this origin, any work counts as a change, and so is saved to a new draft.
    pub(super) fn blank() -> Self {
        Self::Opened {
            snapshot: Rc::default(),
            draft_id: None,
        }
    }
}

/// What the writer reports.
pub enum DraftEvent {
    /// The save with this number has ended.
    Saved(u32, Result<Saved, SaveError>),
    Listed(Vec<Entry>),
}

#[derive(Clone, Copy)]
pub struct Saved {
    /// Whether a Secret was left out of the draft.
    pub(super) had_secret: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SaveError {
    Blocked,
    Full,
    RedactionFailed,
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self {
            Self::Blocked => "the browser's storage is blocked",
            Self::Full => "the browser's storage is full",
            Self::RedactionFailed => "the checker could not search it for Secrets",
        };
        write!(
            f,
            "Your draft is not saved, because {cause}. Download what you want to keep."
        )
    }
}

impl Drafts {
    pub(super) fn new(checker: WorkerClient, on_event: Callback<DraftEvent>) -> Self {
        let (commands, receiver) = unbounded();
        yew::platform::spawn_local(writer::run(checker, receiver, on_event));
        Self {
            origin: Origin::blank(),
            entries: Vec::new(),
            commands,
            last_requested: 0,
            last_saved: 0,
        }
    }

    pub(super) fn origin(&self) -> &Origin {
        &self.origin
    }

    /// The draft that the window has been writing to stays, as an earlier draft.
    pub(super) fn switch_to(&mut self, origin: Origin) {
        self.origin = origin;
        self.refresh();
    }

    pub(super) fn save(&mut self, snapshot: Snapshot, holds_work: bool) {
        let target = match &self.origin {
            // The address bar has it already.
            Origin::Link(opened) if opened.has_same_work_as(&snapshot) => return,
            _ if !holds_work => {
                self.clear();
                SaveTarget::Start
            }
            Origin::Opened { snapshot: opened, .. } if opened.has_same_work_as(&snapshot) => SaveTarget::Window,
            Origin::Own(id) => SaveTarget::Draft(id.clone()),
            Origin::Opened { .. } | Origin::Link(_) => {
                let id = new_draft_id();
                self.origin = Origin::Own(id.clone());
                SaveTarget::Draft(id)
            }
        };
        self.last_requested += 1;
        self.send(Command::Save {
            number: self.last_requested,
            target,
            snapshot: Box::new(snapshot),
        });
    }

    /// Removes the window's own draft, if it has one.
    fn clear(&mut self) {
        let previous = std::mem::replace(&mut self.origin, Origin::blank());
        if let Origin::Own(id) = previous {
            self.remove(id);
        }
    }

    pub(super) fn remove(&mut self, id: String) {
        self.entries.retain(|entry| entry.id != id);
        self.send(Command::Remove(id));
    }

    /// Reads the list again, because other windows may have made drafts.
    pub(super) fn refresh(&self) {
        self.send(Command::List);
    }

    pub(super) fn handle_event(&mut self, event: DraftEvent) {
        match event {
            DraftEvent::Saved(number, Ok(_)) => self.last_saved = self.last_saved.max(number),
            DraftEvent::Saved(_, Err(_)) => {}
            DraftEvent::Listed(entries) => self.entries = entries,
        }
    }

    pub(super) fn is_saved(&self) -> bool {
        self.last_saved == self.last_requested
    }

    /// All drafts but the one that is shown, newest first.
    pub(super) fn earlier(&self) -> impl Iterator<Item = &Entry> {
        let shown_id = match &self.origin {
            Origin::Own(id) => id.as_str(),
            Origin::Opened { draft_id, .. } => draft_id.as_deref().unwrap_or(""),
            Origin::Link(_) => "",
        };
        self.entries
            .iter()
            .filter(move |entry| entry.id != shown_id && entry.id != START_ID)
    }

    fn send(&self, command: Command) {
        self.commands
            .unbounded_send(command)
            .expect("the writer runs for as long as a sender lives");
    }
}

/// The time and a random number, so that no two windows make the same id.
fn new_draft_id() -> String {
    let time = Date::now() as u64;
    let random = (Math::random() * 1e9) as u32;
    format!("{time}.{random}")
}
