//! The demand that no two things be the same.

use std::collections::HashMap;
use std::hash::Hash;

use manifix_yaml::Node;

use crate::Context;
use crate::constraints::given;
use crate::formats::Format;
use crate::wording::code;

impl<'a> Context<'a> {
    /// No two of these strings may be equal. Empty ones are left out. `what` is such as "container name".
    pub(crate) fn unique(&mut self, mut nodes: impl Iterator<Item = Node<'a>>, what: &str) {
        self.unique_strings(&mut nodes, what);
    }

    /// Compiled once, and not for each caller.
    fn unique_strings(&mut self, nodes: &mut dyn Iterator<Item = Node<'a>>, what: &str) {
        let named = nodes.filter_map(|node| Some((node.as_str().filter(|name| !name.is_empty())?, node)));
        self.unique_by(named, |name| format!("The {what} {} is used twice.", code(name)));
    }

    /// No two items of `list` may have the same string in `field`.
    pub(crate) fn unique_in(&mut self, list: Node<'a>, field: &str, what: &str) {
        self.unique(list.items().filter_map(|item| item.get(field)), what);
    }

    /// As [`Self::unique_in`], and each of the strings must have this format.
    pub(crate) fn named_items(&mut self, list: Node<'a>, field: &str, format: Format, what: &str) {
        list.items().for_each(|item| _ = self.format(given(item, field), format));
        self.unique_in(list, field, what);
    }

    /// No two of these keys may be equal. The later node of a pair gets the `message`.
    pub(crate) fn unique_by<K: Eq + Hash>(
        &mut self,
        keyed: impl Iterator<Item = (K, Node<'a>)>,
        message: impl Fn(&K) -> String,
    ) {
        let mut keyed = keyed.peekable();
        // Most lists have one item, which needs no table.
        let Some(first) = keyed.next().filter(|_| keyed.peek().is_some()) else { return };
        let mut seen = HashMap::from([first]);
        for (key, node) in keyed {
            match seen.get(&key) {
                Some(first) => self.repeated(node, *first, message(&key)),
                None => _ = seen.insert(key, node),
            }
        }
    }

    fn repeated(&mut self, node: Node<'a>, first: Node<'a>, message: String) {
        self.report(self.rule.finding(node.headline(), message).label(first.headline(), "first used here"));
    }
}
