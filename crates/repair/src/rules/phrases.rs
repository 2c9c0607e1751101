//! The parts from which these rules' messages are built.

use manifix_diagnostic::wording::{backticked, list};
use manifix_diagnostic::{Diagnostic, Edit, Fix, Rule, Span};

/// A fault in words, still to be given its place and its edits.
pub(crate) struct Wording {
    fault: Diagnostic,
    title: String,
    /// What to say at the key or dash that the lines belong under.
    pub(crate) parent_label: Option<&'static str>,
}

impl Wording {
    /// Inlined, or the rule's prose would be linked into the first download.
    #[inline(always)]
    pub(super) fn new(rule: &Rule, message: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            fault: rule.diagnostic(Span::default(), message),
            title: title.into(),
            parent_label: None,
        }
    }

    pub(super) fn labelling_parent(self, label: &'static str) -> Self {
        Self {
            parent_label: Some(label),
            ..self
        }
    }

    pub(crate) fn at(mut self, span: Span, edits: Vec<Edit>) -> Diagnostic {
        self.fault.span = span;
        self.fault.fixes.push(Fix::new(self.title, true, edits));
        self.fault
    }
}

/// The lines at fault.
pub(crate) enum Lines<'a> {
    Keys(Vec<&'a str>),
    Items(usize),
    Text(usize),
}

impl Lines<'_> {
    /// `one` or `many`, whichever agrees with them.
    pub(super) fn agree(&self, one: &'static str, many: &'static str) -> &'static str {
        match self {
            Self::Keys(keys) if keys.len() > 1 => many,
            Self::Items(2..) | Self::Text(2..) => many,
            _ => one,
        }
    }

    pub(super) fn subject(&self) -> String {
        match self {
            Self::Keys(keys) => list(keys.iter().copied(), "and"),
            Self::Items(_) => self.agree("This item", "These items").into(),
            Self::Text(_) => self.agree("This line", "These lines").into(),
        }
    }

    /// Such as "`path` and `type` belong".
    pub(super) fn belong(&self) -> String {
        format!("{} {}", self.subject(), self.agree("belongs", "belong"))
    }

    pub(super) fn pronoun(&self) -> &'static str {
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
    pub(super) fn is_top(self) -> bool {
        self.name.is_empty() && !self.is_item
    }

    /// Such as "`hostPath`" or "the `ports` item above".
    pub(super) fn noun(self) -> String {
        match (self.name, self.is_item) {
            ("", false) => "the top level".into(),
            ("", true) => "the item above".into(),
            (name, false) => backticked(name),
            (name, true) => format!("the {} item above", backticked(name)),
        }
    }

    /// Such as "inside `hostPath`".
    pub(super) fn place(self) -> String {
        format!("{} {}", if self.is_top() { "at" } else { "inside" }, self.noun())
    }
}
