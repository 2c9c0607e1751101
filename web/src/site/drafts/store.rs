//! The drafts of all windows, in the browser's storage.

use gloo::utils::window;
use js_sys::{Date, Promise, Reflect};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::NotSaved;
use crate::json::to_js;
use crate::snapshot::Snapshot;

/// Version 1 was kept in local storage, under this, then the time, a dot and a random number.
const RELEASED_PREFIX: &str = "manifix.draft.";

#[wasm_bindgen(raw_module = "/generated/bridge.js")]
extern "C" {
    #[wasm_bindgen(js_name = listDrafts)]
    fn list_drafts() -> Promise;
    #[wasm_bindgen(js_name = readDraft)]
    fn read_draft(id: &str) -> Promise;
    #[wasm_bindgen(js_name = writeDraft)]
    fn write_draft(entry: JsValue, json: &str) -> Promise;
    #[wasm_bindgen(js_name = removeDraft)]
    fn remove_draft(id: &str) -> Promise;
}

/// A draft as the list has it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub(in crate::site) id: String,
    /// In milliseconds since 1970.
    saved_at: f64,
    /// The name of the tab that it showed.
    title: String,
}

impl Entry {
    pub(in crate::site) fn label(&self) -> String {
        let time = Date::new(&self.saved_at.into()).to_locale_string("default", &JsValue::UNDEFINED);
        format!("{}, {}", self.title, String::from(time))
    }
}

/// Newest first.
pub(super) async fn list() -> Vec<Entry> {
    let json = list_drafts().await.ok().and_then(|json| json.as_string());
    json.and_then(|json| serde_json::from_str(&json).ok())
        .unwrap_or_default()
}

pub(super) async fn read(id: &str) -> Option<String> {
    read_draft(id).await.ok()?.as_string()
}

/// It starts at once, and whatever is asked of the store later comes after it.
pub(super) fn write(id: &str, title: &str, json: &str) -> impl Future<Output = Result<(), NotSaved>> + use<> {
    let entry = Entry {
        id: id.to_owned(),
        saved_at: Date::now(),
        title: title.to_owned(),
    };
    let writing = write_draft(to_js(&entry), json);
    async move {
        writing.await.map(drop).map_err(|error| {
            let is_full = Reflect::get(&error, &"name".into()).is_ok_and(|name| name == "QuotaExceededError");
            if is_full { NotSaved::Full } else { NotSaved::Blocked }
        })
    }
}

pub(super) async fn remove(id: &str) {
    remove_draft(id).await.ok();
}

/// Moves the drafts in local storage here as they are, and gives the newest of them.
pub(super) async fn migrate() -> Option<String> {
    let local = window().local_storage().ok()??;
    let keys: Vec<_> = (0..local.length().ok()?)
        .filter_map(|index| local.key(index).ok()?)
        .collect();
    let mut newest = None::<(u64, String)>;
    for id in keys {
        let time = id
            .strip_prefix(RELEASED_PREFIX)
            .and_then(|rest| rest.split('.').next()?.parse::<u64>().ok());
        let Some((time, json)) = time.zip(local.get_item(&id).ok().flatten()) else {
            continue;
        };
        // One that cannot be read stays where it is, because another release may be able to.
        if let Ok(snapshot) = Snapshot::from_json(&json) {
            let entry = Entry {
                id: id.clone(),
                saved_at: time as f64,
                title: snapshot.title().to_owned(),
            };
            if write_draft(to_js(&entry), &json).await.is_ok() {
                local.remove_item(&id).ok();
            }
        }
        newest = newest.max(Some((time, json)));
    }
    newest.map(|(_, json)| json)
}
