//! Checks an operator's Go files, which are judged together.

use manifix_crdgen::SourceFile;
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileId};
use manifix_filetype::Language;

use crate::Workspace;
use crate::generate::cel_markers;
use crate::rules::too_large;

/// The Go inputs as the Go crates take them: a list, in which they know a file by its index.
pub(crate) struct GoSources {
    pub(crate) files: Vec<SourceFile>,
    pub(crate) ids: Vec<FileId>,
}

impl GoSources {
    /// Gives each diagnostic its file, and sorts them by file and then by place.
    pub(crate) fn locate(&self, found: impl IntoIterator<Item = (usize, Diagnostic)>) -> Vec<FileDiagnostic> {
        let located = found
            .into_iter()
            .map(|(index, diagnostic)| diagnostic.in_file(self.ids[index]));
        sorted(located.collect())
    }
}

pub(crate) fn sorted(mut diagnostics: Vec<FileDiagnostic>) -> Vec<FileDiagnostic> {
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start));
    diagnostics
}

impl Workspace {
    pub(crate) fn go_sources(&self) -> GoSources {
        let mut sources = GoSources {
            files: Vec::new(),
            ids: Vec::new(),
        };
        for entry in self.inputs_in(Language::Go) {
            sources.files.push(SourceFile::new(&entry.file.name, &*entry.file.text));
            sources.ids.push(entry.id);
        }
        sources
    }

    /// What is wrong with the API types, the markers and the controller code of one Go file.
    pub(crate) fn check_go(&self, file: FileId) -> Vec<FileDiagnostic> {
        let all = self.cache.of_inputs.go_diagnostics.get_or_init(|| self.check_all_go());
        let start = all.partition_point(|diagnostic| diagnostic.span.file < file);
        let end = all.partition_point(|diagnostic| diagnostic.span.file <= file);
        all[start..end].to_vec()
    }

    /// As [`Self::prepare`], for the Go files, which are checked all at once.
    pub fn prepare_go(&self) {
        if let Some(first) = self.inputs_in(Language::Go).next() {
            self.check_go(first.id);
        }
    }

    fn check_all_go(&self) -> Vec<FileDiagnostic> {
        if let Err(refusals) = self.check_sizes(Language::Go) {
            return refusals;
        }
        let sources = self.go_sources();
        let checked = manifix_crdgen::check(&sources.files, &self.crd_options);
        let mut diagnostics = sources.locate(cel_markers::check(&checked, &sources.files, self.version()));
        diagnostics.extend(sources.locate(checked.diagnostics));
        diagnostics.extend_from_slice(self.go_lints());
        sorted(diagnostics)
    }

    /// The faults of the controller code and the RBAC markers, which the CRD generator does not look at.
    pub(crate) fn go_lints(&self) -> &[FileDiagnostic] {
        self.cache.of_inputs.go_lints.get_or_init(|| {
            let sources = self.go_sources();
            if sources.files.is_empty() || self.check_sizes(Language::Go).is_err() {
                return Vec::new();
            }
            sources.locate(manifix_operator::lint(&sources.files, self.built_in.checker.schema()))
        })
    }

    /// Refuses the inputs in `language` that are too long. Where files are judged together, none is read then.
    pub(crate) fn check_sizes(&self, language: Language) -> Result<(), Vec<FileDiagnostic>> {
        let mut refusals = Vec::new();
        for entry in self.inputs_in(language) {
            if let Some(refusal) = too_large(&entry.file.text) {
                refusals.push(refusal.in_file(entry.id));
            }
        }
        if refusals.is_empty() { Ok(()) } else { Err(refusals) }
    }
}
