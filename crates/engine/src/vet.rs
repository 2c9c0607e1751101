//! What the server would refuse in generated CRDs. Like controller-gen, the generator passes on what a marker says.

use manifix_crdgen::SourceFile;
use manifix_diagnostic::{Diagnostic, LineIndex, RuleCode, Severity, Span};
use manifix_yaml::{Document, split_documents};

use crate::{Engine, Generated};

const APPROVAL_ADVICE: &str = " The server refuses the CRD as it is. Use a group of your own, or mark the kind with \
    `+kubebuilder:metadata:annotations=\"api-approved.kubernetes.io=URL\"`.";

impl Engine {
    /// Each error in `crds`, placed in the one of `files` that is its cause.
    pub(crate) fn refusals_of_crds(&self, files: &[SourceFile], crds: &Generated) -> Vec<(usize, Diagnostic)> {
        let text = crds.text();
        let lines = LineIndex::new(&text);
        let mut found = Vec::new();
        for (span, origin) in split_documents(&text)
            .into_iter()
            .zip(crds.documents.iter().filter_map(|it| it.origin))
        {
            let parsed = Document::parse(&text, span);
            let findings = self
                .checker
                .check(&parsed)
                .into_iter()
                .map(|finding| finding.to_diagnostic());
            for error in findings.filter(Diagnostic::is_error) {
                let (file, span) = in_one_marker(files, error.span.of(&text).trim_matches('"')).unwrap_or(origin);
                let message = format!(
                    "In line {} of the CRD: {}",
                    lines.position(error.span.start).line,
                    error.message
                );
                let mut refusal = Diagnostic::new(error.severity, error.code, span, message);
                // Some projects patch the approval in afterwards, so its absence must not withhold the CRD.
                if error.code == RuleCode::UnapprovedGroup {
                    refusal.severity = Severity::Warning;
                    refusal.message += APPROVAL_ADVICE;
                }
                found.push((file, refusal));
            }
        }
        found
    }
}

/// Where `value` stands, if it is in just one marker.
fn in_one_marker(files: &[SourceFile], value: &str) -> Option<(usize, Span)> {
    let mut places = files.iter().enumerate().flat_map(|(file, SourceFile { text, .. })| {
        let is_argument = move |&(at, _): &(usize, _)| {
            let before = text[..at].rsplit('\n').next().unwrap_or_default().trim_start();
            before.starts_with("//") && before[2..].trim_start().starts_with('+') && before.contains('=')
        };
        text.match_indices(value)
            .filter(is_argument)
            .map(move |(at, _)| (file, Span::new(at, at + value.len())))
    });
    places.next().filter(|_| places.next().is_none())
}
