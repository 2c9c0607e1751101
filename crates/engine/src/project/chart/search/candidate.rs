//! An edit of a chart's source that may be the cure for an error.

use manifix_diagnostic::{Edit, FileDiagnostic, FileSpan};
use manifix_helm::Fault;

use super::costs::Cost;

pub(super) struct Candidate {
    pub(super) mistake: Mistake,
    /// Where the diagnostic goes if this is the winner.
    pub(super) place: FileSpan,
    /// The action that printed the text at `place`, if that is in a helper or a value.
    pub(super) printer: Option<FileSpan>,
    pub(super) edits: Vec<Edit<FileSpan>>,
    pub(super) cost: Cost,
    pub(super) support: Support,
    /// What it should do to the rendered document. Checking that is far cheaper than rendering, and weeds out most.
    pub(super) preview: Option<Vec<Edit>>,
}

/// How far the source itself bears an edit out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Support {
    /// It rests on a guess at what the author wanted, so it is never sure.
    Guess,
    /// It can be sure if it is the one edit that takes all errors away.
    Plausible,
    /// The text is plainly wrong here, so it can be sure even while other errors remain.
    Evident,
}

/// What the author did wrong, if a candidate is right.
pub(super) enum Mistake {
    /// The number after `indent` or `nindent`. `parent` is the key that the lines come to stand under.
    Width {
        function: &'static str,
        written: usize,
        wanted: usize,
        parent: Option<String>,
    },
    /// The indentation of one line. `key` is the one that it starts with.
    Shift {
        key: Option<String>,
        by: isize,
        parent: Option<String>,
        /// How many of the lines below move with it.
        further_lines: usize,
    },
    /// `indent` where the text does not start a line.
    IndentInMidLine {
        width: usize,
    },
    /// An action that is indented itself, and also indents what it prints.
    IndentedTwice {
        width: usize,
    },
    MissingIndent {
        width: usize,
    },
    /// A `{{-` or a `-}}` that joins two lines, or a key and its value.
    Trim {
        marker: &'static str,
    },
    MissingQuote,
    /// The same, where Helm would also respell the value, which is `written` in a values file.
    MissingQuoteOnBothSides {
        written: String,
    },
    NeedlessQuote,
    MissingToYaml,
    MissingBase64,
    /// `{ {` for `{{`.
    SpacedBraces,
    /// `toYaml` prints `[]` or `{}` among other entries.
    PrintsEmpty {
        printed: String,
    },
    /// `.` inside `range` or `with`, where the top level is wanted.
    LostTopLevel,
    /// The output of `template` is piped, which only that of `include` can be.
    PipedTemplate,
    /// A key of a values file or of a template's text.
    MisspeltKey {
        written: String,
        meant: String,
    },
    /// A field after `.Values`.
    MisspeltField {
        written: String,
        meant: String,
    },
    /// The chart's default for `key` is merged with the user's values, and clashes with them.
    KeptDefault {
        key: String,
    },
    /// What the repair of manifests makes of the rendered text.
    Repaired {
        diagnostic: Box<FileDiagnostic>,
        title: String,
    },
    /// The renderer's own words hold, and only the fix is new.
    Fault {
        fault: Box<Fault>,
        remedy: Remedy,
    },
}

/// A cure for a fault of a template.
pub(super) enum Remedy {
    Replace { written: String, meant: String },
    Insert(&'static str),
    Remove(&'static str),
    Convert(&'static str),
    AllowUnset(String),
}

impl Candidate {
    pub(super) fn new(mistake: Mistake, place: FileSpan, edits: Vec<Edit<FileSpan>>, cost: Cost) -> Self {
        Self {
            mistake,
            place,
            printer: None,
            edits,
            cost,
            support: Support::Plausible,
            preview: None,
        }
    }

    pub(super) fn with_support(self, support: Support) -> Self {
        Self { support, ..self }
    }

    pub(super) fn with_preview(self, preview: Vec<Edit>) -> Self {
        Self {
            preview: Some(preview),
            ..self
        }
    }
}

impl Support {
    pub(super) fn evident_if(is_evident: bool) -> Self {
        if is_evident { Self::Evident } else { Self::Plausible }
    }
}

pub(super) fn replace(span: FileSpan, text: impl Into<String>) -> Edit<FileSpan> {
    Edit {
        span,
        text: text.into(),
    }
}
