//! Queries about a whole folder, and their results.
//!
//! They travel as JSON inside the other messages, so that only the folder view has to download the code that reads and
//! writes them. A file is known by its index, in the order in which the files were first put into the folder.

use std::ops::Range;

use manifix_diagnostic::{Severity, report};
use serde::{Deserialize, Serialize};

use crate::FixScope;

/// A hash of the summaries of some files. It is signed, as every number that `manifix_json` reads is.
pub type Digest = i64;

#[derive(Debug, Serialize, Deserialize)]
pub enum FolderQuery {
    /// Do the slow part of checking these files.
    Prepare(Range<usize>),
    /// A file's problems may depend on any other file, so this is quick only once all have been prepared.
    /// The digest is that of the summaries that the page has of these files.
    Summarize(Range<usize>, Option<Digest>),
    /// Work out the fixes of all files. The folder stays as it is.
    Fix(FixScope),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FolderResult {
    Prepared,
    Summaries(Digest, Vec<FileSummary>),
    /// They are those of the digest that was given.
    SameSummaries,
    Fixed(FolderFix),
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileSummary {
    /// Why the file was not checked, as a sentence.
    pub skipped: Option<String>,
    pub counts: Counts,
    /// The first few of each severity, the most severe first.
    pub problems: Vec<ListedProblem>,
}

/// Of a file, or of several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub errors: usize,
    pub warnings: usize,
    /// The notes on what could not be checked.
    pub notes: usize,
    /// The errors that have a sure fix.
    pub fixable_errors: usize,
    pub fixable_warnings: usize,
    pub objects_checked: usize,
    pub objects_partly_checked: usize,
    pub objects_not_checked: usize,
}

impl Counts {
    pub fn add(&mut self, other: Self) {
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.notes += other.notes;
        self.fixable_errors += other.fixable_errors;
        self.fixable_warnings += other.fixable_warnings;
        self.objects_checked += other.objects_checked;
        self.objects_partly_checked += other.objects_partly_checked;
        self.objects_not_checked += other.objects_not_checked;
    }
}

/// A problem without its labels and fixes, which are asked for when its file is opened.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedProblem {
    pub severity: Severity,
    pub message: String,
    pub range: report::Range,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct FolderFix {
    /// Only those whose text would change.
    pub files: Vec<FixedFile>,
    /// In the whole folder.
    pub errors_left: usize,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixedFile {
    pub index: usize,
    pub text: String,
    /// The titles of the fixes of this file's problems.
    pub applied: Vec<String>,
}
