//! What the server would refuse in generated CRDs. Like controller-gen, the generator passes on what a marker says.

use manifix_check::Finding;
use manifix_crd::{CustomResourceDefinition, CustomResourceDefinitionVersion, JsonSchemaProps};
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileSpan, LineIndex, RuleCode, Severity, SourceMap, Span};
use manifix_filetype::Language;
use manifix_yaml::{Document, emit, split_documents};

use super::{Generated, SEPARATOR};
use crate::Workspace;

/// A name that the options give to a generated CRD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrdName {
    Group,
    Version,
    Kind,
}

impl Workspace {
    /// The first name in the options that no CRD may have, and the sentence that says why.
    pub fn refused_crd_name(&self) -> Option<(CrdName, String)> {
        let options = &self.crd_options;
        let names = [
            (CrdName::Group, &options.group),
            (CrdName::Version, &options.version),
            (CrdName::Kind, &options.kind),
        ];
        names.into_iter().find_map(|(which, name)| {
            let name = name.as_deref().filter(|name| !name.is_empty())?;
            Some((which, self.refusal_of_name(which, name)?.message))
        })
    }

    /// Puts `name` into an otherwise valid CRD, so that the server's own rules judge it.
    fn refusal_of_name(&self, which: CrdName, name: &str) -> Option<Diagnostic> {
        let mut version = CustomResourceDefinitionVersion::new("v1");
        version.storage = true;
        version.schema.open_api_v3_schema = JsonSchemaProps::of_type("object");
        let mut crd = CustomResourceDefinition::new("example.com", "App", "apps");
        // The server derives these two from the kind.
        crd.spec.names.singular.clear();
        crd.spec.names.list_kind.clear();
        match which {
            CrdName::Group => crd.spec.group = name.into(),
            CrdName::Version => version.name = name.into(),
            CrdName::Kind => crd.spec.names.kind = name.into(),
        }
        crd.spec.versions.push(version);
        let text = emit::document(&crd.to_json());

        // Another group does not fit `metadata.name`, and a reserved one may get its approval from a marker.
        let is_side_effect =
            |error: &Diagnostic| error.span.of(&text) == crd.metadata.name || error.code == RuleCode::UnapprovedGroup;
        self.check_text(&text)
            .into_iter()
            .find(|found| found.is_error() && !is_side_effect(found))
    }

    /// Each error in the CRDs that were `generated` from the inputs in `language`, placed at its cause.
    pub(super) fn refusals_of_crds(&self, generated: &Generated, language: Language) -> Vec<FileDiagnostic> {
        let text = generated.text();
        let lines = LineIndex::new(&text);
        let source_map = generated.source_map();
        let mut refusals = Vec::new();
        for span in split_documents(&text) {
            let parsed = Document::parse(&text, span);
            for error in self
                .built_in
                .checker
                .check(&parsed)
                .iter()
                .filter(|finding| finding.is_error())
            {
                let value = error.span.of(&text).trim_matches('"');
                let marker = self.only_marker_with(value, language);
                let place = marker.unwrap_or_else(|| source_map.nearest_source(error.span.start));
                refusals.push(refusal(error, lines.position(error.span.start).line, place));
            }
        }
        refusals
    }

    /// Where `value` stands, if it is an argument of just one marker.
    fn only_marker_with(&self, value: &str, language: Language) -> Option<FileSpan> {
        let mut places = Vec::new();
        for entry in self.inputs_in(language) {
            let text = &entry.file.text;
            let arguments = text
                .match_indices(value)
                .filter(|&(start, _)| is_marker_argument(text, start));
            for (start, _) in arguments.take(2) {
                places.push(FileSpan::new(entry.id, Span::new(start, start + value.len())));
            }
        }
        match places[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

impl Generated {
    /// Leads from each CRD in [`Self::text`] to the type or the sample that it was made from.
    fn source_map(&self) -> SourceMap<FileSpan> {
        let mut source_map = SourceMap::default();
        for crd in &self.documents {
            let origin = crd.origin.expect("every CRD has an origin");
            source_map.push_generated(SEPARATOR.len() + crd.text.len(), origin);
        }
        source_map
    }
}

/// Whether `offset` is after the `=` of a marker, as in `// +kubebuilder:default=1`.
fn is_marker_argument(text: &str, offset: usize) -> bool {
    let line_so_far = text[..offset].rsplit('\n').next().unwrap_or_default();
    let Some(comment) = line_so_far.trim_start().strip_prefix("//") else {
        return false;
    };
    comment.trim_start().starts_with('+') && comment.contains('=')
}

/// Words an `error` on this `line` of a generated CRD, for the source of that CRD.
fn refusal(error: &Finding, line: usize, place: FileSpan) -> FileDiagnostic {
    let code = error.rule.code;
    let message = format!("In line {line} of the CRD: {}", error.to_diagnostic().message);
    if code != RuleCode::UnapprovedGroup {
        return Diagnostic::new(Severity::Error, code, place, message);
    }
    // Some projects patch the approval in afterwards, so its absence must not withhold the CRD.
    let message = format!(
        "{message} The server refuses the CRD as it is. Use a group of your own, or mark the kind with \
        `+kubebuilder:metadata:annotations=\"api-approved.kubernetes.io=URL\"`."
    );
    Diagnostic::new(Severity::Warning, code, place, message)
}
