//! The phrases that several rules build their messages from.

use manifix_diagnostic::wording::{backticked, list};

/// The lines that a message is about: some keys, or a count of list items or of other lines.
pub(crate) enum Subject<'a> {
    Keys(Vec<&'a str>),
    Items(usize),
    Lines(usize),
}

impl Subject<'_> {
    /// `one` or `many`, whichever agrees with them.
    pub(crate) fn agree(&self, one: &'static str, many: &'static str) -> &'static str {
        match self {
            Self::Keys(keys) if keys.len() > 1 => many,
            Self::Items(2..) | Self::Lines(2..) => many,
            _ => one,
        }
    }

    /// Such as "`path` and `type`" or "This item".
    pub(crate) fn noun(&self) -> String {
        match self {
            Self::Keys(keys) => list(keys.iter().copied(), "and"),
            Self::Items(_) => self.agree("This item", "These items").into(),
            Self::Lines(_) => self.agree("This line", "These lines").into(),
        }
    }

    /// Such as "`path` and `type` belong".
    pub(crate) fn belong(&self) -> String {
        format!("{} {}", self.noun(), self.agree("belongs", "belong"))
    }

    pub(crate) fn pronoun(&self) -> &'static str {
        self.agree("it", "them")
    }
}

/// The block that the lines belong in.
#[derive(Clone, Copy)]
pub(crate) struct Parent<'a> {
    /// For an item, the key of its list. Empty at the top level.
    pub(crate) name: &'a str,
    pub(crate) is_item: bool,
}

impl Parent<'_> {
    pub(crate) fn is_top_level(self) -> bool {
        self.name.is_empty() && !self.is_item
    }

    /// Such as "`hostPath`" or "the `ports` item above".
    pub(crate) fn noun(self) -> String {
        match (self.name, self.is_item) {
            ("", false) => "the top level".into(),
            ("", true) => "the item above".into(),
            (name, false) => backticked(name),
            (name, true) => format!("the {} item above", backticked(name)),
        }
    }

    /// Such as "inside `hostPath`".
    pub(crate) fn place(self) -> String {
        let preposition = if self.is_top_level() { "at" } else { "inside" };
        format!("{preposition} {}", self.noun())
    }
}
