//! What a window shows after a reload. It is in session storage, which is the window's own.

use gloo::utils::window;
use web_sys::Storage;

/// The id of the draft that the window writes to.
const DRAFT_ID: &str = "manifix.draft-id";
/// Set only between two pages of one window. A duplicated tab inherits the id without it, and so does not take over.
const HANDED_OVER: &str = "manifix.draft-handed-over";
/// What the window shows, as JSON. It is written at once, whereas a reload may cut the writing of a draft short.
const SHOWN: &str = "manifix.draft";

pub(super) struct Bookmark {
    /// Empty if the window has no draft of its own, and `None` in a new window.
    pub(super) id: Option<String>,
    /// `None` if there was nothing to show, or too much for session storage.
    pub(super) shown: Option<String>,
}

impl Bookmark {
    /// Also tells whether the window may go on writing to the draft.
    pub(super) fn read() -> (Self, bool) {
        let get = |key| session()?.get_item(key).ok()?;
        let is_own = get(HANDED_OVER).is_some();
        hand_over(false);
        (
            Self {
                id: get(DRAFT_ID),
                shown: get(SHOWN),
            },
            is_own,
        )
    }
}

pub(super) fn write(id: &str, shown: Option<&str>) {
    let Some(session) = session() else { return };
    session.remove_item(SHOWN).ok();
    session.set_item(DRAFT_ID, id).ok();
    let fits = shown.is_none_or(|json| session.set_item(SHOWN, json).is_ok());
    if !fits && id.is_empty() {
        // A reload then shows the newest draft, as a new window does.
        session.remove_item(DRAFT_ID).ok();
    }
}

/// Says whether the window's next page may write to the same draft.
pub(in crate::site) fn hand_over(is_leaving: bool) {
    if let Some(session) = session() {
        _ = if is_leaving {
            session.set_item(HANDED_OVER, "")
        } else {
            session.remove_item(HANDED_OVER)
        };
    }
}

fn session() -> Option<Storage> {
    window().session_storage().ok()?
}
