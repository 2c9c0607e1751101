//! What the server accepts, but is almost certainly a mistake.

mod dropped_content;
pub(crate) mod duplicate_key;
pub(crate) mod ignored_field;
pub(super) mod millibytes;
mod missing_separator;
mod node_port_range;
mod split_item;
mod typographic_quotes;

family![
    dropped_content,
    duplicate_key,
    ignored_field,
    millibytes,
    missing_separator,
    node_port_range,
    split_item,
    typographic_quotes
];
