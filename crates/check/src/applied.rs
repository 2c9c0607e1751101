//! The size of the copy of an object that plain `kubectl apply` keeps in an annotation.

use serde_json::Value as Json;

/// Kubernetes' limit on the bytes of an object's annotations, one of which is that copy.
/// An object that is past it gets the warning `too-large-to-apply`, and a CRD `crd-too-large`.
pub const APPLY_LIMIT: usize = 262_144;

const LAST_APPLIED_KEY: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The size of the annotations of `object`, once `kubectl apply` has added its copy.
pub fn size(object: &Json) -> usize {
    let old_metadata = &object["metadata"];
    let mut annotations = old_metadata["annotations"].as_object().cloned().unwrap_or_default();
    annotations.remove(LAST_APPLIED_KEY);
    let mut other_annotations_size = 0;
    for (key, value) in &annotations {
        other_annotations_size += key.len() + value.as_str().map_or(0, str::len);
    }

    // The copy always has `annotations`, though not its own key among them, and it ends in a line break.
    let mut metadata = old_metadata.as_object().cloned().unwrap_or_default();
    metadata.insert("annotations".into(), annotations.into());
    let copy_size = json_size(object) - json_size(old_metadata) + json_size(&metadata.into()) + 1;
    other_annotations_size + LAST_APPLIED_KEY.len() + copy_size
}

/// The size of a value as Go writes it, which escapes a few more characters than serde does.
pub fn json_size(value: &Json) -> usize {
    /// A backslash, `u` and four digits.
    const ESCAPE_BYTES: usize = 6;
    let json = value.to_string();
    let markup = json.bytes().filter(|byte| matches!(byte, b'<' | b'>' | b'&')).count();
    let separators = json.matches('\u{2028}').count() + json.matches('\u{2029}').count();
    json.len() + markup * (ESCAPE_BYTES - 1) + separators * (ESCAPE_BYTES - '\u{2028}'.len_utf8())
}
