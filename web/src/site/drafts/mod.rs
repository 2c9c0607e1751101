//! Keeps the work across reloads.
//!
//! A window's draft is in its session storage, which no other window can touch. A copy goes to local storage, under
//! a key that begins with the time, and the window's copy before it is removed. A new window starts from the newest
//! copy. So two windows never write to one key, and each leaves a draft behind.

use std::fmt;

use gloo::utils::window;
use js_sys::{Date, Math};
use wasm_bindgen::JsValue;
use web_sys::Storage;

use crate::snapshot::{Mode, Snapshot, Unreadable};

const OWN_DRAFT: &str = "manifix.draft";
const OWN_KEY: &str = "manifix.draft-key";
const COPY_PREFIX: &str = "manifix.draft.";
const MAX_COPIES: usize = 8;

#[derive(Default)]
pub(super) struct Drafts {
    /// Of the copy that the next one replaces.
    key: Option<String>,
}

/// A draft of another window, or from before a link or an example replaced it.
pub(super) struct EarlierDraft {
    pub(super) key: String,
    pub(super) title: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NotSaved {
    Blocked,
    Full,
}

impl fmt::Display for NotSaved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = if *self == Self::Full { "is full" } else { "is blocked" };
        write!(f, "Your draft is not saved, because the browser's storage {cause}. Download what you want to keep.")
    }
}

impl Drafts {
    /// This window's draft, or else the newest of any.
    pub(super) fn resume(&mut self) -> Option<Result<Snapshot, Unreadable>> {
        let own = |name| store(window().session_storage()).ok()?.get_item(name).ok()?;
        match own(OWN_DRAFT) {
            Some(json) => Some(self.adopt(own(OWN_KEY), &json)),
            None => self.take_up(copy_keys().first()?),
        }
    }

    pub(super) fn take_up(&mut self, key: &str) -> Option<Result<Snapshot, Unreadable>> {
        Some(self.adopt(Some(key.to_owned()), &copy(key)?))
    }

    /// A copy that cannot be read is not replaced, because another release may be able to.
    fn adopt(&mut self, key: Option<String>, json: &str) -> Result<Snapshot, Unreadable> {
        Snapshot::from_json(json).inspect(|_| self.key = key)
    }

    /// Leaves the last copy behind as an earlier draft.
    pub(super) fn branch(&mut self) {
        self.key = None;
    }

    /// `snapshot` must hold no Secrets.
    pub(super) fn save(&mut self, snapshot: &Snapshot) -> Result<(), NotSaved> {
        let json = snapshot.to_json();
        let put = |store: &Storage, key, value| store.set_item(key, value).map_err(|_| NotSaved::Full);
        let session = store(window().session_storage())?;
        put(&session, OWN_DRAFT, &json)?;

        let local = store(window().local_storage())?;
        let key = format!("{COPY_PREFIX}{:013}.{}", Date::now() as u64, (Math::random() * 1e9) as u32);
        put(&local, &key, &json)?;
        if let Some(replaced) = self.key.replace(key.clone()) {
            local.remove_item(&replaced).ok();
        }
        for oldest in copy_keys().iter().filter(|other| **other != key).skip(MAX_COPIES - 1) {
            local.remove_item(oldest).ok();
        }
        put(&session, OWN_KEY, &key)
    }

    /// Newest first.
    pub(super) fn earlier(&self) -> Vec<EarlierDraft> {
        let others = copy_keys().into_iter().filter(|key| self.key.as_ref() != Some(key));
        others.filter_map(|key| Some(EarlierDraft { title: title(&key)?, key })).collect()
    }
}

fn store(store: Result<Option<Storage>, JsValue>) -> Result<Storage, NotSaved> {
    store.ok().flatten().ok_or(NotSaved::Blocked)
}

fn copy(key: &str) -> Option<String> {
    store(window().local_storage()).ok()?.get_item(key).ok()?
}

/// Newest first.
fn copy_keys() -> Vec<String> {
    let Ok(local) = store(window().local_storage()) else { return Vec::new() };
    let keys = (0..local.length().unwrap_or(0)).filter_map(|index| local.key(index).ok()?);
    let mut sorted = Vec::new();
    for key in keys.filter(|key| key.starts_with(COPY_PREFIX)) {
        sorted.insert(sorted.partition_point(|newer| *newer > key), key);
    }
    sorted
}

/// The tab that it showed, and when.
fn title(key: &str) -> Option<String> {
    let saved_at: u64 = key.strip_prefix(COPY_PREFIX)?.split('.').next()?.parse().ok()?;
    let time = Date::new(&JsValue::from_f64(saved_at as f64)).to_locale_string("default", &JsValue::UNDEFINED);
    let snapshot = Snapshot::from_json(&copy(key)?).ok()?;
    let tabs = if snapshot.mode == Mode::Crd { snapshot.sources } else { snapshot.manifests };
    Some(format!("{}, {}", tabs.files.get(tabs.active)?.name, String::from(time)))
}
