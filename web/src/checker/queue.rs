//! Runs jobs on the worker, one at a time and in order.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use futures::StreamExt;
use futures::channel::mpsc::UnboundedReceiver;

use super::connection::Connection;
use super::job::{Job, Progress};
use super::optional_assets::OptionalAssets;
use super::{Asset, Failure};

pub(super) struct Queue {
    /// The first is the one that is running. A job that cannot be upgraded has been cancelled.
    pub(super) jobs: RefCell<VecDeque<Weak<Job>>>,
    /// The download that the running job waits for. It holds up every job, so each is told of it.
    pub(super) downloading: Cell<Option<Asset>>,
    pub(super) optional_assets: OptionalAssets,
}

impl Queue {
    pub(super) fn new(optional_assets: OptionalAssets) -> Self {
        Self {
            jobs: RefCell::default(),
            downloading: Cell::default(),
            optional_assets,
        }
    }

    fn report_download(&self, asset: Asset) {
        self.downloading.set(Some(asset));
        // Collected first, because a callback may add a job.
        let waiting: Vec<_> = self.jobs.borrow().iter().filter_map(Weak::upgrade).collect();
        for job in &waiting {
            job.on_progress.emit(Progress::Downloading(asset));
        }
    }
}

/// Runs one job for each wakeup, until the last `WorkerClient` is dropped.
pub(super) async fn serve(queue: Rc<Queue>, mut wakeups: UnboundedReceiver<()>, mut connection: Connection) {
    let on_download = |asset| queue.report_download(asset);
    while wakeups.next().await.is_some() {
        let job = queue.jobs.borrow()[0].clone();
        if let Some(input) = job.upgrade().map(|job| job.input.clone()) {
            let mut outcome = connection.run(&input, &on_download).await;

            // The fault may have been the worker's and not the text's, so a new worker gets a second try.
            let lost_worker = outcome.as_ref().is_err_and(|failure| failure.is_lost_worker());
            let is_cancelled = job.strong_count() == 0;
            if lost_worker && !is_cancelled {
                outcome = connection.run(&input, &on_download).await;
            }

            if let Err(Failure::Damaged(asset)) = outcome {
                queue.optional_assets.invalidate(asset);
            }
            queue.downloading.set(None);
            if let Some(job) = job.upgrade() {
                job.on_progress.emit(match outcome {
                    Ok(result) => Progress::Done(result),
                    Err(failure) => Progress::Failed(failure),
                });
            }
        }
        queue.jobs.borrow_mut().pop_front();
    }
}
