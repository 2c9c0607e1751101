//! What the assistant answers, as plain data. Every string is plain text, never markup.
//!
//! A *path* names a field of a kind, as in `Pod.spec.containers.image`. It starts with the API version and a space
//! where that is not the kind's preferred one.

use std::fmt;

use manifix_diagnostic::Span;
use serde::{Deserialize, Serialize};

/// A part of the text: in bytes, until a host maps it to its own units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "OffsetRange"))]
pub struct Range {
    pub start: usize,
    pub end: usize,
}

impl Range {
    #[must_use]
    pub fn map(self, convert: impl Fn(usize) -> usize) -> Self {
        Self {
            start: convert(self.start),
            end: convert(self.end),
        }
    }
}

impl From<Span> for Range {
    fn from(span: Span) -> Self {
        Self {
            start: span.start,
            end: span.end,
        }
    }
}

/// What is shown of a field or a kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "FieldSummary"))]
pub struct Summary {
    pub name: String,
    /// For a field, its type as `kubectl explain` writes it, such as `[]Container`. For a kind, its API version.
    pub type_name: String,
    pub description: Option<String>,
    pub required: bool,
    /// The only values that it takes, if it is limited to some.
    pub values: Vec<String>,
}

/// The field or kind under the pointer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Hover {
    pub range: Range,
    pub path: String,
    pub field: Summary,
}

/// One step on the way from a document's root to the cursor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crumb {
    /// A kind, a key, or an index such as `[0]`.
    pub label: String,
    /// Absent where the schema has no such field.
    pub path: Option<String>,
    pub range: Range,
}

/// Everything that may replace the word at the cursor, best first. The editor narrows it by what has been typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Completions {
    pub range: Range,
    pub items: Vec<Completion>,
}

/// One entry of the completion list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "CompletionItem"))]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// A short note beside the label, such as the type.
    pub detail: String,
    pub description: Option<String>,
    pub required: bool,
    /// The text that replaces the range, indented in full.
    pub insert: String,
    /// The same with `${1:placeholders}`, and later lines indented relative to the first, as CodeMirror takes it.
    pub snippet: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum CompletionKind {
    Key,
    Value,
    /// Several lines at once: a field or a kind with all that it requires.
    Skeleton,
}

/// A field or a kind with its own fields, as `kubectl explain` shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    pub api_version: String,
    pub path: String,
    pub field: Summary,
    /// The description of the field's type, unless it is the same as the field's own.
    pub type_description: Option<String>,
    pub fields: Vec<Summary>,
}

/// The error for a path that is not in the schema.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnknownPath {
    pub message: String,
    /// Paths that exist, likeliest first.
    pub suggestions: Vec<String>,
}

impl fmt::Display for UnknownPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for UnknownPath {}

/// A field or a kind that a search found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    pub path: String,
    pub field: Summary,
}

/// The place in the text that one complaint of a kubectl error means.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub range: Range,
    /// The complaint, in kubectl's words.
    pub message: String,
    /// False where the text lacks what the complaint names, and this is only the nearest thing to it.
    pub exact: bool,
}
