//! The titles of the fixes for the checker's own findings. A few rules of this crate share one.

use manifix_diagnostic::wording::backticked;
use serde_json::Value as Json;

// Names and values.

pub(crate) const QUOTE: &str = "Put it in quotes";
pub(crate) const UNQUOTE: &str = "Remove the quotes";
pub(crate) const COMMENT_OUT: &str = "Make it a comment";
pub(crate) const COMMENT_OUT_REST: &str = "Make the rest a comment";
pub(crate) const ENCODE_BASE64: &str = "Encode it as base64";
pub(crate) const USE_STRING_DATA: &str = "Rename `data` to `stringData`, which takes plain text";

pub(crate) fn change_to(value: &str) -> String {
    format!("Change it to {}", backticked(value))
}

pub(crate) fn rename_to(field: &str) -> String {
    format!("Rename it to {}", backticked(field))
}

pub(crate) fn rename(written: &str, field: &str) -> String {
    format!("Rename {} to {}", backticked(written), backticked(field))
}

// The shape of a value.

pub(crate) const START_ON_OWN_LINE: &str = "Start it on a line of its own";
pub(crate) const WRAP_IN_LIST: &str = "Make it the one item of a list";
pub(crate) const UNWRAP_LIST: &str = "Take it out of the list";
pub(crate) const SPLIT_INTO_ITEMS: &str = "Split it into the items of a list";
pub(crate) const SPLIT_INTO_NAME_AND_VALUE: &str = "Split it into `name` and `value`";
pub(crate) const SPLIT_EACH_INTO_NAME_AND_VALUE: &str = "Make each entry an item with a `name` and a `value`";
pub(crate) const WRITE_AS_ENTRIES: &str = "Write it as `key: value`";
pub(crate) const WRITE_AS_YAML: &str = "Write it as YAML";

pub(crate) fn put_under(field: &str) -> String {
    format!("Put it under {}", backticked(field))
}

pub(crate) fn make_value_of(field: &str) -> String {
    format!("Make it the value of {}", backticked(field))
}

// Adding, moving, joining and removing entries.

pub(crate) const ADD_SELECTOR: &str = "Add a `selector` with the template's labels";
pub(crate) const ADD_SEPARATOR: &str = "Put `---` before it";
pub(crate) const START_NEW_ITEM: &str = "Start a new item here";
pub(crate) const REMOVE_DASH: &str = "Remove the dash";

pub(crate) fn add_entry(key: &str, value: &Json) -> String {
    let entry = match value.as_str() {
        Some(text) => format!("{key}: {text}"),
        None => format!("{key}: {value}"),
    };
    format!("Add {}", backticked(&entry))
}

pub(crate) fn move_to(path: &str) -> String {
    format!("Move it to {}", backticked(path))
}

pub(crate) fn merge_blocks(key: &str) -> String {
    format!("Merge the two {} blocks", backticked(key))
}

pub(crate) fn remove(key: &str) -> String {
    format!("Remove {}", backticked(key))
}

pub(crate) fn remove_overwritten(key: &str) -> String {
    format!("Remove the {} that is dropped", backticked(key))
}

// API versions.

/// What a migration does about the defaults that differ in the new API version.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Defaults {
    WriteOutOld,
    TakeNew,
}

/// `changes` are clauses that say how the object will behave differently.
pub(crate) fn migrate(api_version: &str, defaults: Defaults, changes: &[&str]) -> String {
    let mut title = move_to(api_version);
    if defaults == Defaults::WriteOutOld {
        title += ", and write out its old defaults";
    }
    if !changes.is_empty() {
        title += ", where ";
        title += &changes.join("; ");
    }
    title
}

pub(crate) fn change_to_version_with_field(api_version: &str) -> String {
    format!(
        "Change `apiVersion` to {}, which has this field",
        backticked(api_version)
    )
}
