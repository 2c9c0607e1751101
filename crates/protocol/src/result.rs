//! What the worker returns for a [`Query`](crate::Query).

use manifix_filetype::Language;
use serde::{Deserialize, Serialize};

use crate::assist::{Explanation, Hit, Place};
use crate::{File, GeneratedOutput, Problems, Scaffold};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum QueryResult {
    /// There is no such rule, no object to check, no Secret to remove, or nothing to say about that place.
    Nothing,
    Checked(Problems),
    Fixed(FixResult),
    Rule(RuleText),
    /// What is left of a text that held a Secret.
    Redacted(String),
    /// What is left of each file, and of what follows `--set`.
    RedactedProject(Vec<File>, String),
    /// The files that go beside a template.
    Chart(Vec<File>),
    /// Why the query cannot be answered, with names between backticks.
    Refused(String),
    /// A hover, completions or an [`Output`](crate::output::Output), as JSON that the page passes on to its TypeScript
    /// unread.
    ForEditor(String),
    Breadcrumbs(Vec<Breadcrumb>),
    /// The places in the text that a kubectl error means.
    Places(Vec<Place>),
    Explained(Explanation),
    /// The fields and kinds that a search found.
    Hits(Vec<Hit>),
    /// Why a field cannot be where it is written, and the places where it may go.
    Misplaced(String, Vec<Hit>),
    Generated(Box<GeneratedOutput>),
    Sample(String),
    Scaffold(Scaffold),
    /// The JSON of a [`FolderResult`](crate::folder::FolderResult).
    Folder(String),
}

/// One step from a document's root to the cursor: its label, and its path if the schema has such a field.
pub type Breadcrumb = (String, Option<String>);

/// The outcome of applying many fixes at once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixResult {
    pub text: String,
    /// The titles of the fixes that led to `text`.
    pub applied: Vec<String>,
    pub errors_left: usize,
    /// The other files that the fixes change, as they become.
    pub others: Vec<File>,
}

/// The documentation of a rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleText {
    pub code: String,
    /// One code may have a rule for manifests and another for Go.
    pub language: Language,
    /// Paragraphs, with names between backticks.
    pub explanation: String,
    /// An example that breaks the rule. Empty if the rule has no example.
    pub bad: String,
    /// The same example, corrected.
    pub good: String,
}
