//! The events that both parsers, libyaml and the shortcut, hand to the builder.

use std::borrow::Cow;

use crate::Style;

pub(crate) enum Event<'a> {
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

pub(crate) struct Scalar<'a> {
    /// Without quotes, and with escapes decoded.
    pub(crate) text: Cow<'a, str>,
    pub(crate) style: Style,
    pub(crate) anchor: Option<String>,
    pub(crate) tag: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CollectionKind {
    List,
    Map,
}
