//! Reads a stored draft, and decides which one a page starts from.

use super::store;
use super::window_state::{self, WindowState};
use crate::snapshot::{Snapshot, Unreadable};

pub struct LoadedDraft {
    pub(in crate::site) snapshot: Result<Snapshot, Unreadable>,
    /// `None` if it did not come from the list of drafts.
    pub(in crate::site) id: Option<String>,
    /// Whether this window may write to it.
    pub(in crate::site) is_own: bool,
}

impl LoadedDraft {
    fn unlisted(json: &str) -> Self {
        Self {
            snapshot: Snapshot::from_json(json),
            id: None,
            is_own: false,
        }
    }
}

pub(in crate::site) async fn load(id: String) -> Option<LoadedDraft> {
    let json = store::read(&id).await?;
    Some(LoadedDraft {
        snapshot: Snapshot::from_json(&json),
        id: Some(id),
        is_own: false,
    })
}

/// What this window showed before a reload, or else the newest draft of any window.
pub(in crate::site) async fn resume() -> Option<LoadedDraft> {
    let WindowState {
        draft_id,
        shown,
        owns_draft,
    } = window_state::take_over();
    let newest_migrated = store::migrate().await;

    let mut draft = match (draft_id, shown) {
        (Some(id), shown) if !id.is_empty() => {
            if owns_draft && let Some(json) = shown {
                finish_interrupted_save(&id, &json).await;
            }
            let draft = load(id).await;
            draft.map(|draft| LoadedDraft {
                is_own: owns_draft,
                ..draft
            })
        }
        // The window showed something that it had not changed.
        (_, Some(json)) => return Some(LoadedDraft::unlisted(&json)),
        // The window showed no draft.
        (Some(_), None) if newest_migrated.is_none() => return None,
        _ => None,
    };
    if draft.is_none() {
        draft = load_newest().await;
    }
    if draft.is_none() {
        draft = newest_migrated.as_deref().map(LoadedDraft::unlisted);
    }
    remember_for_reload(draft.as_ref());
    draft
}

async fn load_newest() -> Option<LoadedDraft> {
    let newest = store::list().await.into_iter().next()?;
    load(newest.id).await
}

/// A reload may have cut the last save short. Session storage then has the newer `json`.
async fn finish_interrupted_save(id: &str, json: &str) {
    if store::read(id).await.as_deref() != Some(json)
        && let Ok(snapshot) = Snapshot::from_json(json)
    {
        store::write(id, snapshot.title(), json).await.ok();
    }
}

/// Makes a reload show the same again, whatever other windows save in the meantime.
fn remember_for_reload(draft: Option<&LoadedDraft>) {
    if let Some(draft) = draft
        && let Ok(snapshot) = &draft.snapshot
    {
        // Session storage already names the window's own draft.
        if !draft.is_own {
            window_state::write("", Some(&snapshot.to_json()));
        }
    } else {
        window_state::write("", None);
    }
}
