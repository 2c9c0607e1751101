//! What the server accepts but nobody meant.

pub(crate) mod ignored_field;

family![ignored_field];
