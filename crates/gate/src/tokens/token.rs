//! A token: one thing that the author wrote, without the punctuation and indentation around it.

use std::borrow::Cow;

use manifix_diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TokenKind {
    Key,
    /// A scalar as it was typed, without its quotes. Also `[]` and `{}`.
    Value,
    /// A further line of a plain scalar.
    Continuation,
    /// The `|` or `>` of a block scalar, and then all its content.
    BlockScalar,
    /// An anchor, an alias or a tag.
    Property,
    Comment,
    /// Text that a person could read in two ways. It pairs only with itself, so no sure fix can settle the reading.
    Ambiguous,
    /// A whole line under an anchor that has aliases, so that any edit to it shows. The line has its own tokens too.
    AliasedLine,
    /// A placeholder with its key, dash and quotes, so that any change to those shows. It is a `Value` too.
    Placeholder,
}

#[derive(Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: TokenKind,
    /// What a fix has to keep. It is not always the text at `span`.
    pub(crate) text: Cow<'a, str>,
    pub(crate) span: Span,
    /// The index of the key that it stands under.
    pub(crate) parent: Option<usize>,
    /// The index of the last key before it, at any depth.
    pub(crate) previous_key: Option<usize>,
    /// Whether any token stands under it, even if only its own value.
    pub(crate) has_children: bool,
    /// Whether it is a key with no value on its line, or with a list or map between brackets.
    pub(crate) opens_block: bool,
    /// Whether it is the first key or the value of a list item.
    pub(crate) starts_item: bool,
}

impl Token<'_> {
    /// What two tokens must share to count as the same, wherever they stand.
    pub(crate) fn identity(&self) -> (TokenKind, &str) {
        (self.kind, &self.text)
    }

    /// Whether it is a `|`, or the name of a file, with nothing under it.
    pub(crate) fn lacks_its_content(&self) -> bool {
        match self.kind {
            TokenKind::BlockScalar => matches!(&*self.text, "|" | ">"),
            TokenKind::Key => !self.has_children && self.text.contains('.') && !self.text.contains(['/', ':']),
            _ => false,
        }
    }

    pub(crate) fn is_empty_collection(&self) -> bool {
        self.kind == TokenKind::Value && matches!(&*self.text, "[]" | "{}")
    }

    /// Whether it is the `apiVersion` or the `kind` of a document.
    pub(crate) fn is_header_key(&self) -> bool {
        self.kind == TokenKind::Key && self.parent.is_none() && matches!(&*self.text, "apiVersion" | "kind")
    }
}
