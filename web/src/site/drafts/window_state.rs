//! What a window shows after a reload. It is kept in session storage, which each window has to itself.

use gloo::utils::window;
use web_sys::Storage;

/// The id of the draft that the window writes to.
const DRAFT_ID: &str = "manifix.draft-id";
/// Set only between two pages of one window. A duplicated tab inherits the id without it, and so does not take over.
const HANDED_OVER: &str = "manifix.draft-handed-over";
/// What the window shows, as JSON. It is written at once, whereas a reload may cut the writing of a draft short.
const SHOWN: &str = "manifix.draft";

pub(super) struct WindowState {
    /// Empty if the window has no draft of its own, and `None` in a new window.
    pub(super) draft_id: Option<String>,
    /// `None` if there was nothing to show, or too much for session storage.
    pub(super) shown: Option<String>,
    /// Whether the window may go on writing to the draft.
    pub(super) owns_draft: bool,
}

/// Reads what the window's previous page left, and ends the handover.
pub(super) fn take_over() -> WindowState {
    let get = |key| session()?.get_item(key).ok()?;
    let owns_draft = get(HANDED_OVER).is_some();
    end_handover();
    WindowState {
        draft_id: get(DRAFT_ID),
        shown: get(SHOWN),
        owns_draft,
    }
}

/// `id` is empty if the window has no draft of its own.
pub(super) fn write(id: &str, shown: Option<&str>) {
    let Some(session) = session() else { return };
    session.remove_item(SHOWN).ok();
    session.set_item(DRAFT_ID, id).ok();
    let Some(json) = shown else { return };
    let fits = session.set_item(SHOWN, json).is_ok();
    if !fits && id.is_empty() {
        // A reload then shows the newest draft, as a new window does.
        session.remove_item(DRAFT_ID).ok();
    }
}

/// Lets the window's next page write to the same draft.
pub(in crate::site) fn begin_handover() {
    if let Some(session) = session() {
        session.set_item(HANDED_OVER, "").ok();
    }
}

pub(in crate::site) fn end_handover() {
    if let Some(session) = session() {
        session.remove_item(HANDED_OVER).ok();
    }
}

fn session() -> Option<Storage> {
    window().session_storage().ok()?
}
