//! The part of a finding that `repair` and `gate` match on.

use manifix_schema::{Kind, TypeId};
use manifix_yaml::{Entry, Node};

/// What `repair` needs to know of a fault in order to look for its fixes.
#[derive(Debug)]
pub enum Cause<'a> {
    /// The document does not parse.
    Syntax,
    /// The type `parent` has no field of this name.
    UnknownField { entry: Entry<'a>, parent: TypeId },
    /// Another release has the field just here, so it may well stand where it was meant to.
    FieldOfOtherRelease { entry: Entry<'a>, parent: TypeId },
    /// The server cannot decode the value.
    WrongType { node: Node<'a>, expected: TypeId },
    /// `path` is the keys from `parent` down, joined by dots. Each of `values` would do, the likeliest first.
    MissingField {
        parent: Node<'a>,
        path: String,
        values: Vec<serde_json::Value>,
    },
    /// A string that had to be one of `choices`: an enum value, a kind, the name of a volume.
    NotAmong { node: Node<'a>, choices: Vec<String> },
    /// The object must move to `kind.replacement`.
    OutdatedVersion { root: Node<'a>, kind: &'a Kind },
    /// `kept` overwrites `lost`, which has the same key.
    DuplicateKey { lost: Entry<'a>, kept: Entry<'a> },
    /// A field that cannot stay beside its neighbours, whatever its value.
    Excluded { entry: Entry<'a> },
    /// A value breaks a CEL rule of its CRD. It may break several, and they run only if it has no other error.
    ValidationRule,
    /// A CEL expression is at fault. It says nothing of the layout, even if it would compile in another place.
    Expression,
    /// A list item whose fields belong to the item before it.
    SplitItem { item: Node<'a> },
    /// `repair` has no fix of its own for it.
    Other,
}
