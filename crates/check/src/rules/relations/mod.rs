//! Faults between the objects of one file. They are found in summaries, which a host can keep without the trees.

mod in_file;
mod selector_miss;
mod subject_namespace;
mod summary;
mod target_port_miss;

use manifix_diagnostic::Diagnostic;
use manifix_yaml::Document;

use crate::Checker;
use in_file::{FileObjects, InFile};
pub use summary::Summary;
use summary::Workload;

family![selector_miss, target_port_miss];

/// Bounds the pairs of a Service and a workload in one file, because comparing them runs on every keystroke.
/// A file with more is a dump of a cluster, and none of its Services is checked.
const MAX_PAIRS: usize = 1 << 20;

impl Checker {
    /// What [`Self::relate`] needs to know of one document.
    pub fn summarize(&self, document: &Document) -> Summary {
        Summary::of(self.schema(), document)
    }

    /// Adds to `diagnostics` what the documents of one file show together, and leaves them in the order of the text.
    /// Each summary comes with the offset in the file of the text from which its document was parsed.
    pub fn relate(&self, summaries: &[(usize, &Summary)], diagnostics: &mut Vec<Diagnostic>) {
        let objects = FileObjects::gather(summaries);
        check_services(&objects, diagnostics);
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        subject_namespace::offer_fixes(&objects, diagnostics);
    }
}

fn check_services(objects: &FileObjects, diagnostics: &mut Vec<Diagnostic>) {
    if objects.services.len().saturating_mul(objects.workloads.len()) > MAX_PAIRS {
        return;
    }
    for service in &objects.services {
        let selected: Vec<&InFile<Workload>> = objects
            .workloads_in(&service.value.namespace)
            .filter(|workload| service.value.selects(workload.value))
            .collect();
        let findings = if selected.is_empty() {
            Vec::from_iter(selector_miss::check(service, objects))
        } else {
            target_port_miss::check(service, &selected, objects)
        };
        for finding in findings {
            diagnostics.push(finding.to_diagnostic());
        }
    }
}
