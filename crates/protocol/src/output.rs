//! The output of a chart or an overlay, as the output pane shows it.
//!
//! It travels as JSON that the page passes on to web/output/ unread. Lines count from 1, and columns from 0 in UTF-16.

use manifix_diagnostic::Severity;
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "RenderedOutput"))]
pub struct Output {
    /// All that can be chosen, with the one that is shown.
    pub projects: Vec<ListedProject>,
    pub project: ListedProject,
    /// The files that could be given to a chart as `--values`.
    pub values_files: Vec<String>,
    pub text: String,
    /// The names of the files that `links` lead to.
    pub files: Vec<String>,
    /// In the order of `text`.
    pub links: Vec<Link>,
    /// Why `text` is not what the real tool would print.
    pub faults: Vec<OutputFault>,
    /// What else a user must know of `text`, with names between backticks.
    pub notices: Vec<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListedProject {
    /// Its `Chart.yaml` or its kustomization.
    pub file: String,
    pub is_chart: bool,
    /// Whether the open file is a part of it.
    pub has_open_file: bool,
}

/// Leads from a part of a line of the output to the lines that it comes from. It ends where the next one starts.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Link {
    pub line: usize,
    pub column: usize,
    /// An index into the output's files.
    pub file: usize,
    pub first_line: usize,
    pub last_line: usize,
    /// Whether an error is reported on those lines.
    pub has_error: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OutputFault {
    #[cfg_attr(test, ts(type = r#""error" | "warning" | "info""#))]
    pub severity: Severity,
    pub message: String,
    pub file: String,
    pub line: usize,
}
