//! Puts the summaries of a file's documents side by side. Each object keeps the way from its spans to the file.

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, Fix, SourceMap, Span};
use manifix_yaml::emit;

use super::subject_namespace::IncompleteSubject;
use super::summary::{Scalar, Service, ServiceAccount, Summary, Workload};

/// A part of a summary, with the place of its document in the file.
pub(super) struct InFile<'s, T> {
    pub(super) value: &'s T,
    document: Span,
}

impl<T> InFile<'_, T> {
    /// Where one of the value's spans, which count from the start of its document, lies in the file.
    pub(super) fn locate(&self, span: Span) -> Option<Span> {
        SourceMap::of_copy(self.document).source(span)
    }
}

impl InFile<'_, Service> {
    /// A fix that changes one of the Service's scalars. It is never sure, since the other end may be the wrong one.
    pub(super) fn replacement(&self, written: &Scalar, text: &str) -> Option<Fix> {
        if !written.is_replaceable {
            return None;
        }
        let title = format!("Change {} to {}", backticked(&written.text), backticked(text));
        let edit = Edit::replace(self.locate(written.span)?, emit::string(text));
        Some(Fix::new(title, false, vec![edit]))
    }
}

/// The objects of all the documents of one file, in the order of the text.
#[derive(Default)]
pub(super) struct FileObjects<'s> {
    pub(super) services: Vec<InFile<'s, Service>>,
    pub(super) workloads: Vec<InFile<'s, Workload>>,
    pub(super) service_accounts: Vec<&'s ServiceAccount>,
    pub(super) incomplete_subjects: Vec<InFile<'s, IncompleteSubject>>,
}

impl<'s> FileObjects<'s> {
    /// Each summary comes with the offset of its document in the file.
    pub(super) fn gather(summaries: &[(usize, &'s Summary)]) -> Self {
        let mut objects = Self::default();
        for &(offset, summary) in summaries {
            let document = Span::new(offset, offset + summary.text_length);
            for value in &summary.services {
                objects.services.push(InFile { value, document });
            }
            for value in &summary.workloads {
                objects.workloads.push(InFile { value, document });
            }
            for value in &summary.incomplete_subjects {
                objects.incomplete_subjects.push(InFile { value, document });
            }
            objects.service_accounts.extend(&summary.service_accounts);
        }
        objects
    }

    pub(super) fn workloads_in(&self, namespace: &str) -> impl Iterator<Item = &InFile<'s, Workload>> {
        self.workloads
            .iter()
            .filter(move |workload| workload.value.namespace == namespace)
    }
}
