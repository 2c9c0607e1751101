//! What people usually write, where the schema allows either of two things.

use manifix_schema::Object;

use crate::costs::{self, Cost};

/// The oddity of a field that few manifests set here, while many set its namesake next door.
/// `holder` is the key of the list or the object that the object is in.
pub(crate) fn rarity(object: &Object, holder: &str, field: &str) -> Cost {
    let is_rare = match (object.name(), field) {
        ("Container", "restartPolicy") => holder == "containers",
        ("PodSpec", "resources") | ("BackendRef", "filters") => true,
        ("ObjectMeta", "name") => matches!(holder, "template" | "jobTemplate"),
        _ => false,
    };
    if is_rare { costs::RARE_FIELD } else { 0 }
}
