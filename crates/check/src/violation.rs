//! What is wrong, as data. A rule finds a violation without building a sentence, and words it only if it is shown.

use std::any::type_name;
use std::fmt;
use std::hash::{DefaultHasher, Hash};

use manifix_diagnostic::wording::backticked;
use manifix_yaml::Node;

/// One way to break a rule, with the facts that its message needs.
///
/// A rule's file has an enum of them that derives `Hash`, and its `message` method holds all of the rule's sentences.
pub trait Violation: Fingerprint {
    /// Whole sentences. `subject` names the node that the finding is on, for those that start with it.
    fn message(&self, subject: Subject) -> String;
}

/// Tells violations apart by their type and their data. Every type that is `Hash` has it.
pub trait Fingerprint {
    fn fingerprint(&self, hasher: &mut DefaultHasher);
}

impl<T: Hash> Fingerprint for T {
    fn fingerprint(&self, hasher: &mut DefaultHasher) {
        // The first variants of two enums would otherwise hash alike. The names themselves would add to the first download.
        type_name::<T>().len().hash(hasher);
        self.hash(hasher);
    }
}

/// What a message calls a node. It is displayed as the start of a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject<'a> {
    /// The value of this field: "`ports`".
    Field(&'a str),
    /// "This item of `ports`".
    ItemOf(&'a str),
    /// An item of a list that is itself in a list: "This item".
    Item,
    /// "This document".
    Document,
}

impl<'a> Subject<'a> {
    pub fn of(node: Node<'a>) -> Self {
        let field_name = |node: Node<'a>| node.key().map(|key| key.as_str().unwrap_or_default());
        if let Some(name) = field_name(node) {
            return Self::Field(name);
        }
        match node.parent() {
            Some(list) => field_name(list).map_or(Self::Item, Self::ItemOf),
            None => Self::Document,
        }
    }

    /// As it is written in the middle of a sentence.
    pub fn in_lower_case(self) -> String {
        match self {
            Self::Field(name) => backticked(name),
            Self::ItemOf(list) => format!("this item of {}", backticked(list)),
            Self::Item => "this item".into(),
            Self::Document => "this document".into(),
        }
    }
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&manifix_diagnostic::wording::capitalized(&self.in_lower_case()))
    }
}
