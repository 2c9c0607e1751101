//! Requirements on lists: their length, and that no two items are the same.

use rustc_hash::FxHashMap;
use std::hash::Hash;

use manifix_diagnostic::wording::backticked;
use manifix_yaml::Node;

use crate::formats::Format;
use crate::lookup::non_zero_at;
use crate::{Context, Subject, Violation};

#[derive(Hash)]
enum Fault<'a> {
    TooLong { max: usize, length: usize },
    BesideWildcard,
    Repeated { what: &'static str, name: &'a str },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::TooLong { max, length } => format!("{subject} may have at most {max} items, but it has {length}."),
            Self::BesideWildcard => format!("{subject} has `*`, so it cannot list anything else."),
            Self::Repeated { what, name } => format!("The {what} {} is used twice.", backticked(name)),
        }
    }
}

impl<'a> Context<'a> {
    pub(crate) fn max_items(&mut self, list: impl Into<Option<Node<'a>>>, max: usize) {
        let Some(list) = list.into() else { return };
        let length = list.items().len();
        if length > max {
            self.report(list, Fault::TooLong { max, length });
        }
    }

    /// A list that holds `*` may hold nothing else.
    pub(crate) fn lone_wildcard(&mut self, list: impl Into<Option<Node<'a>>>) {
        let Some(list) = list.into() else { return };
        if list.items().len() > 1 && list.items().any(|item| item.as_str() == Some("*")) {
            self.report(list, Fault::BesideWildcard);
        }
    }

    /// No two of these strings may be equal. Empty ones are left out. `what` is such as "container name".
    pub(crate) fn unique(&mut self, mut nodes: impl Iterator<Item = Node<'a>>, what: &'static str) {
        self.unique_strings(&mut nodes, what);
    }

    /// Not generic, so that it is compiled once and not for each caller.
    fn unique_strings(&mut self, nodes: &mut dyn Iterator<Item = Node<'a>>, what: &'static str) {
        let named = nodes.filter_map(|node| {
            let name = node.as_str().filter(|name| !name.is_empty())?;
            Some((name, node))
        });
        self.unique_by(named, |&name| Fault::Repeated { what, name });
    }

    /// No two items of `list` may have the same string in `field`.
    pub(crate) fn unique_in(&mut self, list: Node<'a>, field: &str, what: &'static str) {
        self.unique(list.items().filter_map(|item| item.get(field)), what);
    }

    /// As [`Self::unique_in`], and each of the strings must have this format.
    pub(crate) fn named_items(&mut self, list: Node<'a>, field: &str, format: Format, what: &'static str) {
        for item in list.items() {
            self.format(non_zero_at(item, field), format);
        }
        self.unique_in(list, field, what);
    }

    /// No two of these keys may be equal. The later node of a pair gets the violation.
    pub(crate) fn unique_by<K: Eq + Hash, V: Violation + 'a>(
        &mut self,
        keyed: impl Iterator<Item = (K, Node<'a>)>,
        violation: impl Fn(&K) -> V,
    ) {
        let mut keyed = keyed.peekable();
        let Some(first) = keyed.next() else { return };
        // Most lists have one item, which needs no table.
        if keyed.peek().is_none() {
            return;
        }
        let mut seen = FxHashMap::from_iter([first]);
        for (key, node) in keyed {
            if let Some(first) = seen.get(&key) {
                let finding = self.finding(node, violation(&key));
                self.push(finding.label(first.primary_span(), "first used here"));
            } else {
                seen.insert(key, node);
            }
        }
    }
}
