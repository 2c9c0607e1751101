//! The field, mostly `name`, by which the items of a list are told apart.

use crate::rules::prelude::*;

impl<'a> Context<'a> {
    /// No two items of `list` may have the same string in `field`. `what` is such as "port name".
    pub(crate) fn unique_in(&mut self, list: Node<'a>, field: &str, what: &str) {
        self.unique(list.items().filter_map(|item| item.get(field)), what);
    }

    /// As [`Self::unique_in`], and each of the strings must have this format.
    pub(crate) fn named_items(&mut self, list: Node<'a>, field: &str, format: formats::Format, what: &str) {
        list.items().for_each(|item| _ = self.format(given(item, field), format));
        self.unique_in(list, field, what);
    }
}
