//! What people usually write, where the schema allows either of two things.

use manifix_schema::Object;

use crate::costs::{self, Cost};

/// The penalty for a field that few manifests set on this object, while many set it on a neighbouring one.
/// `outer_key` is the key of the list or the map that holds the object.
pub(crate) fn rare_field_penalty(object: &Object, outer_key: &str, field: &str) -> Cost {
    let is_rare = match (object.name(), field) {
        ("Container", "restartPolicy") => outer_key == "containers",
        ("Container", "ports" | "livenessProbe" | "readinessProbe" | "startupProbe") => outer_key == "initContainers",
        ("PodSpec", "resources") | ("BackendRef", "filters") => true,
        ("ObjectMeta", "name") => matches!(outer_key, "template" | "jobTemplate"),
        _ => false,
    };
    if is_rare { costs::RARE_FIELD } else { 0 }
}

/// The penalty for `key` in the free-form map `map_name`. A key under a tool's domain is usually an annotation, and
/// any other a label.
pub(crate) fn label_or_annotation_penalty(map_name: &str, key: &str) -> Cost {
    let is_for_a_tool = key.contains('/') && !key.starts_with("app.kubernetes.io/");
    let unlikely_map = if is_for_a_tool { "labels" } else { "annotations" };
    if map_name == unlikely_map {
        costs::LABEL_ANNOTATION_MIX_UP
    } else {
        0
    }
}

/// Whether people often wrap the entries of a plain map in `key`, because the same entries need it elsewhere.
pub(crate) fn is_common_needless_parent(key: &str) -> bool {
    key == "matchLabels"
}

/// Whether the items of this list are often command-line flags, which start with a dash of their own.
pub(crate) fn holds_flags(list_name: &str) -> bool {
    matches!(list_name, "args" | "command")
}
