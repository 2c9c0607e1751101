//! Faults between the objects of one file. They are judged on summaries, which a host can keep while it forgets the trees.

mod selector_miss;
mod summary;
mod target_port_miss;

use manifix_diagnostic::Diagnostic;
use manifix_yaml::Document;

use crate::Checker;
pub use summary::Summary;

family![selector_miss, target_port_miss];

/// With more pairs of a Service and a workload, a file is a dump of a cluster, and comparing them all would stall.
const MOST_PAIRS: usize = 1 << 20;

impl Checker {
    /// What [`Self::relate`] needs to know of one document.
    pub fn summarize(&self, document: &Document) -> Summary {
        let mut summary = Summary::default();
        document.root().into_iter().for_each(|root| summary.add(self.schema(), root));
        summary
    }

    /// The warnings about how the documents of one file fit together.
    /// Each summary comes with the offset in the file of the text from which its document was parsed.
    pub fn relate<'s>(&self, summaries: impl IntoIterator<Item = (usize, &'s Summary)>) -> Vec<Diagnostic> {
        let mut file = Summary::default();
        summaries.into_iter().for_each(|(offset, summary)| file.append(summary, offset));
        if file.services.len().saturating_mul(file.workloads.len()) > MOST_PAIRS {
            return Vec::new();
        }
        let findings = file.services.iter().flat_map(|service| {
            let neighbors = file.workloads.iter().filter(|workload| workload.namespace == service.namespace);
            match neighbors.clone().filter(|workload| service.selects(workload)).collect::<Vec<_>>().as_slice() {
                [] => selector_miss::check(service, neighbors).into_iter().collect(),
                selected => target_port_miss::check(service, selected, &file.services),
            }
        });
        findings.map(|finding| finding.diagnostic).collect()
    }
}
