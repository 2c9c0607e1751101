//! What people usually write, where the schema allows either of two things.

use manifix_schema::Object;

use crate::costs::{self, Cost};

/// The oddity of a field that few manifests set here, while many set its namesake next door.
/// `holder` is the key of the list or the object that the object is in.
pub(crate) fn rarity(object: &Object, holder: &str, field: &str) -> Cost {
    let is_rare = match (object.name(), field) {
        ("Container", "restartPolicy") => holder == "containers",
        ("Container", "ports" | "livenessProbe" | "readinessProbe" | "startupProbe") => holder == "initContainers",
        ("PodSpec", "resources") | ("BackendRef", "filters") => true,
        ("ObjectMeta", "name") => matches!(holder, "template" | "jobTemplate"),
        _ => false,
    };
    if is_rare { costs::RARE_FIELD } else { 0 }
}

/// The oddity of `key` in the free-form map `map`. Tools read annotations, under their own domain; the rest are labels.
pub(crate) fn unlike_its_neighbours(map: &str, key: &str) -> Cost {
    let is_for_a_tool = key.contains('/') && !key.starts_with("app.kubernetes.io/");
    if map == if is_for_a_tool { "labels" } else { "annotations" } {
        costs::ONE_MORE
    } else {
        0
    }
}

/// Whether people put `key` around the entries of a plain map, because the same entries need it elsewhere.
pub(crate) fn is_wrapper_by_habit(key: &str) -> bool {
    key == "matchLabels"
}

/// Whether the items of `list` often start with a dash of their own.
pub(crate) fn holds_flags(list: &str) -> bool {
    matches!(list, "args" | "command")
}
