//! Light or dark: the system's choice until the user makes one.

use gloo::utils::{document_element, window};
use web_sys::Storage;

const KEY: &str = "manifix.theme";
const ATTRIBUTE: &str = "data-theme";

pub(super) fn restore() {
    if let Some(theme) = store().and_then(|store| store.get_item(KEY).ok()?) {
        document_element().set_attribute(ATTRIBUTE, &theme).ok();
    }
}

pub(crate) fn toggle() {
    let theme = if is_dark() { "light" } else { "dark" };
    document_element().set_attribute(ATTRIBUTE, theme).ok();
    // Where storage is blocked, the choice lasts for this visit.
    if let Some(store) = store() {
        store.set_item(KEY, theme).ok();
    }
}

fn is_dark() -> bool {
    if let Some(chosen) = document_element().get_attribute(ATTRIBUTE) {
        return chosen == "dark";
    }
    match window().match_media("(prefers-color-scheme: dark)") {
        Ok(Some(query)) => query.matches(),
        _ => false,
    }
}

fn store() -> Option<Storage> {
    window().local_storage().ok()?
}
