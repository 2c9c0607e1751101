//! The generators: CRDs from Go types or from sample resources, a sample from a CRD, roles, a whole project, and a
//! chart around a template.

pub(crate) mod cel_markers;
mod chart;
mod crds;
mod operator;
mod refusals;
mod samples;

pub use chart::{ChartFile, chart_for_template};
pub use refusals::CrdName;

use manifix_crdgen::Assumption;
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileSpan};

/// What a generator made of the inputs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Generated {
    /// Where there are errors, they are the best that could be made.
    pub documents: Vec<GeneratedDocument>,
    /// What the inputs leave out, and what was taken for it.
    pub assumptions: Vec<Assumption>,
    /// In the order of the files.
    pub diagnostics: Vec<FileDiagnostic>,
    /// The index of [`Self::first_kind`] among the documents.
    first_kind: usize,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GeneratedDocument {
    pub file_name: String,
    /// YAML.
    pub text: String,
    /// Of a CRD, the bytes that count against [`APPLY_LIMIT`](crate::APPLY_LIMIT).
    pub applied_size: Option<usize>,
    /// Of a CRD, the `apiVersion` and the `kind` of each of its versions.
    pub defines: Vec<(String, String)>,
    /// Of a CRD, the Go type or the sample that it was made from.
    origin: Option<FileSpan>,
}

impl GeneratedDocument {
    fn new(file_name: String, text: String) -> Self {
        Self {
            file_name,
            text,
            applied_size: None,
            defines: Vec::new(),
            origin: None,
        }
    }
}

/// Stands before each document in [`Generated::text`].
const SEPARATOR: &str = "---\n";

impl Generated {
    fn refused(diagnostics: Vec<FileDiagnostic>) -> Self {
        Self {
            diagnostics,
            ..Self::default()
        }
    }

    /// All documents as one text.
    pub fn text(&self) -> String {
        self.documents
            .iter()
            .flat_map(|document| [SEPARATOR, &document.text])
            .collect()
    }

    /// The CRD of the kind that the Go source declares first, which is the one that a project is made for.
    pub fn first_kind(&self) -> Option<&GeneratedDocument> {
        self.documents.get(self.first_kind)
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}
