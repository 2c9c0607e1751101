//! A commented sample resource from a CRD.

use manifix_diagnostic::{Diagnostic, FileId, FileSpan, Files, RuleCode, Severity};
use manifix_filetype::Language;
use manifix_yaml::{Document, Node, split_documents};

use super::{Generated, GeneratedDocument};
use crate::definitions::{crds_in, read_crd};
use crate::{File, Workspace};

impl Workspace {
    /// A resource for each CRD in `file`, unless the file has errors. A constraint that a resource does not meet is a
    /// note on its CRD.
    pub fn generate_samples(&self, file: FileId) -> Generated {
        let mut errors = self.check(file);
        errors.retain(|found| found.is_error() && found.code != RuleCode::NoObject);
        if !errors.is_empty() {
            return Generated::refused(errors);
        }
        let text = self.text(file);
        let mut generated = Generated::default();
        for span in split_documents(text) {
            for crd in crds_in(&Document::parse(text, span)) {
                generated.add_sample(file, crd);
            }
        }
        generated
    }

    /// A resource of the first kind of [`Self::generate_crds`].
    pub fn sample_of_first_kind(&self) -> Option<String> {
        let crd = self.generate_crds().first_kind()?;
        let mut scratch = self.clone();
        let file = scratch.add(File::new(&crd.file_name, &crd.text).with_language(Language::Yaml));
        let sample = scratch.generate_samples(file).documents.pop()?;
        Some(sample.text)
    }
}

impl Generated {
    fn add_sample(&mut self, file: FileId, crd: Node) {
        let Some(sample) = manifix_sample::sample(&read_crd(crd)) else {
            return;
        };
        let place = FileSpan::new(file, crd.at("metadata.name").unwrap_or(crd).primary_span());
        for unmet in &sample.unmet {
            let message = format!("The sample may be refused. {unmet}");
            self.diagnostics
                .push(Diagnostic::new(Severity::Info, RuleCode::NotChecked, place, message));
        }
        let plural = crd.at("spec.names.plural").and_then(Node::as_str).unwrap_or("sample");
        self.documents
            .push(GeneratedDocument::new(format!("{plural}.yaml"), sample.text));
    }
}
