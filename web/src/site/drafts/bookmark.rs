//! What a window shows after a reload. It is in session storage, which is the window's own.

use gloo::utils::window;
use web_sys::Storage;

/// The id of the draft that the window writes to.
const DRAFT_ID: &str = "manifix.draft-id";
/// Set only between two pages of one window. A duplicated tab inherits the id without it, and so does not take over.
const HANDED_OVER: &str = "manifix.draft-handed-over";
/// What a window shows that has no draft of its own, as JSON.
const SHOWN: &str = "manifix.draft";

pub(super) enum Bookmark {
    Draft {
        id: String,
        is_own: bool,
    },
    Shown(String),
    /// The window has been here before, and found no draft.
    Nothing,
}

impl Bookmark {
    /// `None` in a new window.
    pub(super) fn read() -> Option<Self> {
        let get = |key| session()?.get_item(key).ok()?;
        let is_own = get(HANDED_OVER).is_some();
        hand_over(false);
        match get(DRAFT_ID) {
            Some(id) if id.is_empty() => Some(Self::Nothing),
            Some(id) => Some(Self::Draft { id, is_own }),
            None => get(SHOWN).map(Self::Shown),
        }
    }

    /// A text that does not fit leaves no bookmark, and a reload then shows the newest draft.
    pub(super) fn write(&self) {
        let Some(session) = session() else { return };
        let (key, value, other_key) = match self {
            Self::Draft { id, .. } => (DRAFT_ID, id.as_str(), SHOWN),
            Self::Nothing => (DRAFT_ID, "", SHOWN),
            Self::Shown(json) => (SHOWN, json.as_str(), DRAFT_ID),
        };
        session.remove_item(other_key).ok();
        if session.set_item(key, value).is_err() {
            session.remove_item(key).ok();
        }
    }
}

/// Says whether the window's next page may write to the same draft.
pub(in crate::site) fn hand_over(is_leaving: bool) {
    if let Some(session) = session() {
        _ = if is_leaving { session.set_item(HANDED_OVER, "") } else { session.remove_item(HANDED_OVER) };
    }
}

fn session() -> Option<Storage> {
    window().session_storage().ok()?
}
