//! The events that both parsers, libyaml and the shortcut, hand to the builder of a tree.

use std::borrow::Cow;

use crate::Style;

pub enum Event<'a> {
    Scalar(Scalar<'a>),
    /// `*name`.
    Alias(String),
    /// The events of its children follow: the items of a list, or the keys and values of a map in turn.
    CollectionStart {
        kind: CollectionKind,
        style: Style,
        anchor: Option<String>,
    },
    CollectionEnd,
    DocumentEnd,
    /// The start of the stream or of the document, which adds nothing to the tree.
    Ignored,
}

pub struct Scalar<'a> {
    /// Without quotes, and with escapes decoded.
    pub text: Cow<'a, str>,
    pub style: Style,
    pub anchor: Option<String>,
    pub tag: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CollectionKind {
    List,
    Map,
}
