//! The suffix by which a generated ConfigMap or Secret gets a new name whenever its data changes.

use sha2::{Digest, Sha256};

use crate::emit::{JsonLayout, to_json};
use crate::resource::{Resource, with_metadata};
use crate::{Entry, Node};

const SUFFIX_BYTES: usize = 5;

/// Hex digits, with those replaced that could make a word or a number.
const DIGITS: &[u8; 16] = b"gh2k456789mbcdtf";

pub(crate) fn add_suffix(resource: &mut Resource) {
    if !resource.history.needs_hash {
        return;
    }
    let digest = Sha256::digest(hashed_text(resource.tree()));
    let mut name = format!("{}-", resource.id().name);
    for byte in &digest[..SUFFIX_BYTES] {
        name.extend([byte >> 4, byte & 0xf].map(|digit| char::from(DIGITS[usize::from(digit)])));
    }
    resource.remember_id();
    let name = Node::string(&name, resource.name_origin());
    resource.set_tree(with_metadata(resource.tree(), "name", Some(name)));
}

fn hashed_text(object: &Node) -> String {
    let empty = Node::string("", object.origin);
    let field = |key| {
        let value = object.get(key).unwrap_or(&empty);
        Entry::new(
            key,
            if value.as_scalar().is_some() {
                value.stringified()
            } else {
                value.clone()
            },
        )
    };
    // Kustomize means to hash the name too, but looks for it in the wrong place.
    let mut entries = vec![field("kind"), field("data"), Entry::new("name", empty.clone())];
    let is_secret = object.text_at(&["kind"]) == "Secret";
    if is_secret {
        entries.push(field("type"));
    }
    let more_data = field(if is_secret { "stringData" } else { "binaryData" });
    if more_data.value.is_map() {
        entries.push(more_data);
    }
    to_json(&Node::map(entries, object.origin), JsonLayout::Compact)
}
