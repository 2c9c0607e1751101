//! The page's end of the worker: queries go in, and results or failures come out.
//!
//! [`WorkerClient`] puts each query in a queue. `queue::serve` takes them out one at a time and hands them to the
//! `Connection`, which starts a worker if there is none and loads into it what the query needs.

mod asset;
mod connection;
mod failure;
mod hook;
mod job;
mod optional_assets;
mod queue;
mod worker;

use std::cell::OnceCell;
use std::rc::Rc;

use futures::channel::mpsc::{UnboundedSender, unbounded};
use futures::future::{Either, pending, select};
use futures::{FutureExt, StreamExt};
use gloo::timers::future::TimeoutFuture;
use js_sys::JsString;
use manifix_filetype::Language;
use manifix_protocol::{AssistQuery, FileContext, InputType, Query, QueryResult};
use manifix_schema::Version;
use yew::Callback;
use yew::platform::spawn_local;

pub(crate) use self::asset::Asset;
use self::connection::Connection;
pub(crate) use self::failure::Failure;
pub(crate) use self::hook::{QueryState, use_query};
pub(crate) use self::job::Progress;
use self::job::{Job, JobInput};
use self::optional_assets::OptionalAssets;
use self::queue::Queue;
use crate::Editor;
use crate::folder::SharedFiles;

/// How long completions wait for the descriptions of fields. They are wanted while the user types, so after this they
/// come without descriptions.
const COMPLETION_TIMEOUT_MS: u32 = 1_500;

/// One worker, for any number of editors. It starts with the first query and ends with the last clone.
#[derive(Clone)]
pub struct WorkerClient {
    queue: Rc<Queue>,
    /// Wakes `queue::serve`, once for each job.
    job_added: UnboundedSender<()>,
}

/// One revision of an editor's text, with all that is needed to run a query on it.
#[derive(Clone, PartialEq)]
pub(crate) struct QueryTarget {
    pub(crate) checker: WorkerClient,
    pub(crate) editor: Rc<Editor>,
    pub(crate) revision: u32,
    pub(crate) context: Rc<FileContext>,
}

/// Dropping it cancels the query: the query is skipped if it is still waiting, and reports no more progress.
#[must_use]
pub(crate) struct QueryHandle {
    /// The only lasting strong reference to the job.
    _job: Rc<Job>,
}

impl WorkerClient {
    /// `url_of` gives the absolute URL of a file of the release, such as `packs/1.34.json`.
    pub fn start(url_of: Callback<String, String>) -> Self {
        Self::for_folder(url_of, SharedFiles::default())
    }

    /// Its worker is given the files of `folder` once, and then their changes, before each query.
    pub(crate) fn for_folder(url_of: Callback<String, String>, folder: SharedFiles) -> Self {
        let queue = Rc::new(Queue::new(OptionalAssets::new(url_of.clone())));
        let (job_added, wakeups) = unbounded();
        spawn_local(queue::serve(queue.clone(), wakeups, Connection::new(url_of, folder)));
        Self { queue, job_added }
    }

    /// What is left of `text` without its Secrets and private keys, or `None` if it has none.
    pub(crate) async fn without_secrets(&self, text: &str, language: Language) -> Result<Option<String>, Failure> {
        match self.run_without_context(Query::Redact(language), text).await? {
            QueryResult::Redacted(redacted) => Ok(Some(redacted)),
            QueryResult::Nothing => Ok(None),
            _ => Err(Failure::Crashed),
        }
    }

    pub(crate) async fn run_without_context(&self, query: Query, text: &str) -> Result<QueryResult, Failure> {
        let context = Rc::new(FileContext::new(Version::NEWEST, InputType::Manifest));
        self.run(context, query, text.into()).await
    }

    /// Submits a query and waits for its result.
    pub(crate) async fn run(
        &self,
        context: Rc<FileContext>,
        query: Query,
        text: JsString,
    ) -> Result<QueryResult, Failure> {
        let (sender, mut receiver) = unbounded();
        let on_progress = Callback::from(move |progress| drop(sender.unbounded_send(progress)));
        let _handle = self.submit(context, query, text, on_progress);
        loop {
            match receiver.next().await {
                Some(Progress::Downloading(_)) => {}
                Some(Progress::Done(result)) => return Ok(result),
                Some(Progress::Failed(failure)) => return Err(failure),
                None => return Err(Failure::Crashed),
            }
        }
    }

    fn submit(
        &self,
        context: Rc<FileContext>,
        query: Query,
        text: JsString,
        on_progress: Callback<Progress>,
    ) -> QueryHandle {
        let input = Rc::new(JobInput {
            context,
            query,
            text,
            optional_bytes: OnceCell::new(),
        });
        let job = Rc::new(Job { input, on_progress });
        match job.input.optional_asset() {
            Some((asset, _)) => self.enqueue_after_download(asset, &job),
            None => self.enqueue(&job),
        }
        QueryHandle { _job: job }
    }

    /// `job` waits for `asset` outside the queue, so that a slow download holds up no other job.
    fn enqueue_after_download(&self, asset: Asset, job: &Rc<Job>) {
        let download = self.queue.optional_assets.download(asset);
        if download.peek().is_none() {
            job.on_progress.emit(Progress::Downloading(asset));
        }
        let is_completion = matches!(job.input.query, Query::Assist(AssistQuery::Complete { .. }));
        let checker = self.clone();
        let job = Rc::downgrade(job);
        spawn_local(async move {
            let timeout = if is_completion {
                TimeoutFuture::new(COMPLETION_TIMEOUT_MS).left_future()
            } else {
                pending().right_future()
            };
            let downloaded = match select(download, timeout).await {
                Either::Left((downloaded, _)) => downloaded,
                Either::Right(_) => Err(Failure::Unavailable(asset)),
            };
            let Some(job) = job.upgrade() else { return };
            match downloaded {
                Ok(bytes) => drop(job.input.optional_bytes.set(bytes)),
                // Editing help is useful without descriptions, whereas a CRD would come out wrong.
                Err(_) if matches!(job.input.query, Query::Assist(_)) => {}
                Err(failure) => {
                    job.on_progress.emit(Progress::Failed(failure));
                    return;
                }
            }
            checker.enqueue(&job);
        });
    }

    fn enqueue(&self, job: &Rc<Job>) {
        self.queue.jobs.borrow_mut().push_back(Rc::downgrade(job));
        self.job_added
            .unbounded_send(())
            .expect("`serve` runs for as long as a sender lives");
        if let Some(asset) = self.queue.downloading.get() {
            job.on_progress.emit(Progress::Downloading(asset));
        }
    }
}

impl PartialEq for WorkerClient {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.queue, &other.queue)
    }
}

impl QueryTarget {
    pub(crate) fn submit(&self, query: Query, on_progress: Callback<Progress>) -> QueryHandle {
        let text = self.editor.js_text();
        self.checker.submit(self.context.clone(), query, text, on_progress)
    }

    /// Submits a query and waits for its result.
    pub(crate) async fn run(&self, query: Query) -> Result<QueryResult, Failure> {
        let text = self.editor.js_text();
        self.checker.run(self.context.clone(), query, text).await
    }
}
