//! The drafts of all windows, in the browser's storage.

use gloo::utils::window;
use js_sys::{Date, Promise, Reflect};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::SaveError;
use crate::json::to_js;
use crate::snapshot::Snapshot;

/// An earlier release kept drafts in local storage. A key there is this prefix, the time, a dot and a random number.
const LEGACY_PREFIX: &str = "manifix.draft.";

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

/// A draft in the list, without its content.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub(in crate::site) id: String,
    /// In milliseconds since 1970.
    saved_at: u64,
    /// The name of the tab that it showed.
    title: String,
}

impl Entry {
    pub(in crate::site) fn label(&self) -> String {
        let time = Date::new(&(self.saved_at as f64).into()).to_locale_string("default", &JsValue::UNDEFINED);
        format!("{}, {}", self.title, String::from(time))
    }
}

/// Newest first.
pub(super) async fn list() -> Vec<Entry> {
    let json = list_drafts().await.ok().and_then(|json| json.as_string());
    json.and_then(|json| manifix_json::from_str(&json).ok())
        .unwrap_or_default()
}

pub(super) async fn read(id: &str) -> Option<String> {
    read_draft(id).await.ok()?.as_string()
}

/// The write starts before the future is awaited, and later calls to the store come after it.
pub(super) fn write(id: &str, title: &str, json: &str) -> impl Future<Output = Result<(), SaveError>> + use<> {
    let entry = Entry {
        id: id.to_owned(),
        saved_at: Date::now() as u64,
        title: title.to_owned(),
    };
    let writing = write_draft(to_js(&entry), json);
    async move {
        writing.await.map(drop).map_err(|error| {
            let is_full = Reflect::get(&error, &"name".into()).is_ok_and(|name| name == "QuotaExceededError");
            if is_full { SaveError::Full } else { SaveError::Blocked }
        })
    }
}

pub(super) async fn remove(id: &str) {
    remove_draft(id).await.ok();
}

/// Moves the drafts of an earlier release out of local storage, unchanged. Returns the JSON of the newest.
pub(super) async fn migrate() -> Option<String> {
    let local = window().local_storage().ok()??;
    let keys: Vec<_> = (0..local.length().ok()?)
        .filter_map(|index| local.key(index).ok()?)
        .collect();
    let mut newest = None::<(u64, String)>;
    for id in keys {
        let Some(time) = time_of_legacy_key(&id) else { continue };
        let Ok(Some(json)) = local.get_item(&id) else { continue };
        // One that cannot be read stays where it is, because another release may be able to.
        if let Ok(snapshot) = Snapshot::from_json(&json) {
            let entry = Entry {
                id: id.clone(),
                saved_at: time,
                title: snapshot.title().to_owned(),
            };
            let written = write_draft(to_js(&entry), &json).await;
            if written.is_ok() {
                local.remove_item(&id).ok();
            }
        }
        newest = newest.max(Some((time, json)));
    }
    newest.map(|(_, json)| json)
}

/// `None` if the key is not that of a draft.
fn time_of_legacy_key(key: &str) -> Option<u64> {
    let id = key.strip_prefix(LEGACY_PREFIX)?;
    id.split('.').next()?.parse().ok()
}
