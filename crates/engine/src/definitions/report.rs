//! Checks a file that was given for its CRDs.

use manifix_diagnostic::{FileDiagnostic, FileId, Files, LineIndex, Place, Span};

use super::json_schema::is_schema_file;
use super::read::{Faults, checked_crds, is_crd_of_other_version, objects_of, parse_candidates, read_crd};
use crate::Workspace;

/// What a host should tell the user of a file that was given for its CRDs.
#[derive(Debug, Default)]
pub struct CrdReport {
    /// How many CRDs were read. A JSON Schema counts as one.
    pub count: usize,
    /// Of the first document that may hold a CRD and does not parse, such as "line 3: …".
    pub syntax_error: Option<String>,
    /// Whether CRDs of another API version were passed over.
    pub has_other_versions: bool,
    /// The errors that may make verdicts by these CRDs wrong.
    pub errors: Vec<FileDiagnostic>,
}

impl Workspace {
    /// Reads and checks the CRDs of `file`. What is read is kept, so that the file is parsed only once.
    pub fn report_on_crds(&self, file: FileId) -> CrdReport {
        let text = self.text(file);
        let mut report = CrdReport::default();
        if is_schema_file(self.file(file)) {
            report.count = 1;
            return report;
        }
        let mut crds = Vec::new();
        let mut faults = Vec::new();
        for parsed in parse_candidates(text) {
            if let Err(error) = &parsed {
                let line = LineIndex::new(text).position(error.span.start).line;
                report
                    .syntax_error
                    .get_or_insert(format!("line {line}: {}", error.problem));
            }
            report.has_other_versions |= objects_of(&parsed).into_iter().any(is_crd_of_other_version);
            for (crd, crd_faults) in checked_crds(&self.built_in.checker, &parsed) {
                crds.push(read_crd(crd));
                faults.extend(crd_faults);
            }
        }
        report.count = crds.len();
        self.entry(file).definitions.given.get_or_init(|| crds);

        // Only a full check has the causes and the fixes. It is rare enough to be worth another parse.
        if !faults.is_empty() {
            report.errors = self.check(file);
            let is_about_a_fault = |span: Span| faults.iter().any(|faults: &Faults| faults.may_show_at(span));
            report
                .errors
                .retain(|found| found.is_error() && is_about_a_fault(found.span.span()));
        }
        report
    }
}
