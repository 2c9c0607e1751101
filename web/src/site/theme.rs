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

pub(super) fn toggle() {
    let prefers_dark = || {
        window()
            .match_media("(prefers-color-scheme: dark)")
            .ok()?
            .map(|query| query.matches())
    };
    let is_dark = document_element()
        .get_attribute(ATTRIBUTE)
        .map(|theme| theme == "dark")
        .or_else(prefers_dark);
    let theme = if is_dark == Some(true) { "light" } else { "dark" };
    document_element().set_attribute(ATTRIBUTE, theme).ok();
    // Where storage is blocked, the choice lasts for this visit.
    store().map(|store| store.set_item(KEY, theme));
}

fn store() -> Option<Storage> {
    window().local_storage().ok()?
}
