//! Keeps the work of the last check of a few charts, so that a keystroke costs only the templates that it bears on.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use manifix_diagnostic::FileId;

use super::run::Run;
use super::silent::KeptFindings;

/// A rendering takes far more memory than its report, and the user types in one chart at a time.
const MAX_CHARTS: usize = 4;

/// By the `Chart.yaml` of each chart, the latest first. It has to be dropped when other CRDs come to apply. Any other
/// change is noticed by comparing the files.
#[derive(Default)]
pub(crate) struct RecentCharts(Mutex<Vec<(FileId, Arc<LastCheck>)>>);

#[derive(Default)]
pub(super) struct LastCheck {
    /// One for each set of values.
    pub(super) runs: Vec<Run>,
    pub(super) findings: KeptFindings,
}

impl RecentCharts {
    pub(super) fn get(&self, chart: FileId) -> Arc<LastCheck> {
        let charts = self.lock();
        let found = charts.iter().find(|(file, _)| *file == chart);
        found.map(|(_, check)| check.clone()).unwrap_or_default()
    }

    pub(super) fn keep(&self, chart: FileId, check: LastCheck) {
        let mut charts = self.lock();
        charts.retain(|(file, _)| *file != chart);
        charts.insert(0, (chart, Arc::new(check)));
        let evicted = if charts.len() > MAX_CHARTS { charts.pop() } else { None };
        // Freeing a rendering takes long, and other threads need not wait for that.
        drop(charts);
        drop(evicted);
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(FileId, Arc<LastCheck>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
