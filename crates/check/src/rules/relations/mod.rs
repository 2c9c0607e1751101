//! Faults between the objects of one file. They are judged on summaries, which a host can keep without the trees.

mod selector_miss;
mod subject_namespace;
mod summary;
mod target_port_miss;

use manifix_diagnostic::Diagnostic;
use manifix_yaml::Document;

use crate::Checker;
pub use summary::Summary;

family![selector_miss, target_port_miss];

/// With more pairs of a Service and a workload, a file is a dump of a cluster, and comparing them all would stall.
const MAX_PAIRS: usize = 1 << 20;

impl Checker {
    /// What [`Self::relate`] needs to know of one document.
    pub fn summarize(&self, document: &Document) -> Summary {
        let mut summary = Summary::default();
        document
            .root()
            .into_iter()
            .for_each(|root| summary.add(self.schema(), root));
        summary
    }

    /// Adds to `diagnostics` what the documents of one file show together, and leaves them in the order of the text.
    /// Each summary comes with the offset in the file of the text from which its document was parsed.
    pub fn relate(&self, summaries: &[(usize, &Summary)], diagnostics: &mut Vec<Diagnostic>) {
        // This runs on every keystroke. Most files have nothing to report, and then no span needs moving.
        if !compare(&mut summaries.iter().map(|&(_, summary)| summary)).is_empty() {
            let moved: Vec<_> = summaries
                .iter()
                .map(|&(offset, summary)| summary.shifted(offset))
                .collect();
            diagnostics.extend(compare(&mut moved.iter()));
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        subject_namespace::offer_fixes(summaries, diagnostics);
    }
}

fn compare(summaries: &mut dyn Iterator<Item = &Summary>) -> Vec<Diagnostic> {
    let (mut services, mut workloads) = (Vec::new(), Vec::new());
    for summary in summaries {
        services.extend(&summary.services);
        workloads.extend(&summary.workloads);
    }
    if services.len().saturating_mul(workloads.len()) > MAX_PAIRS {
        return Vec::new();
    }
    let findings = services.iter().flat_map(|service| {
        let neighbors = workloads
            .iter()
            .copied()
            .filter(|workload| workload.namespace == service.namespace);
        match neighbors
            .clone()
            .filter(|workload| service.selects(workload))
            .collect::<Vec<_>>()
            .as_slice()
        {
            [] => selector_miss::check(service, neighbors).into_iter().collect(),
            selected => target_port_miss::check(service, selected, &services),
        }
    });
    findings.map(|finding| finding.to_diagnostic()).collect()
}
