//! The page's end of the worker: requests go in, and answers or failures come out.

mod asset;
mod connection;
mod failure;
mod hook;
mod worker;

use std::rc::{Rc, Weak};

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use js_sys::JsString;
use manifix_protocol::{Answer, Setting, Task};
use yew::Callback;

pub(crate) use self::asset::Asset;
use self::connection::Connection;
pub(crate) use self::failure::Failure;
pub(crate) use self::hook::{Inquiry, use_answer};
use crate::Editor;

/// One worker, for any number of editors. It starts with the first request and ends with the last clone.
#[derive(Clone)]
pub struct Checker(Rc<UnboundedSender<Weak<Job>>>);

/// One state of an editor's text, and who answers questions about it.
#[derive(Clone, PartialEq)]
pub(crate) struct Subject {
    pub(crate) checker: Checker,
    pub(crate) editor: Rc<Editor>,
    pub(crate) edits: u32,
    pub(crate) setting: Rc<Setting>,
}

struct Request {
    setting: Rc<Setting>,
    task: Task,
    /// It goes from CodeMirror to the worker without passing through the page's own memory.
    text: JsString,
}

pub(crate) enum Progress {
    Downloading(Asset),
    Answered(Answer),
    Failed(Failure),
}

/// Dropping it withdraws the request: it is skipped if it is still waiting, and nothing more is heard of it.
#[must_use]
pub(crate) struct Ticket {
    _job: Rc<Job>,
}

struct Job {
    request: Rc<Request>,
    on_progress: Callback<Progress>,
}

impl Checker {
    /// `url_of` gives the absolute URL of a file of the release, such as `packs/1.34.json`.
    pub fn start(url_of: Callback<String, String>) -> Self {
        let (sender, jobs) = unbounded();
        yew::platform::spawn_local(serve(jobs, Connection::new(url_of)));
        Self(Rc::new(sender))
    }
}

impl Subject {
    pub(crate) fn ask(&self, task: Task, on_progress: Callback<Progress>) -> Ticket {
        let request = Request { setting: self.setting.clone(), task, text: self.editor.js_text() };
        let job = Rc::new(Job { request: Rc::new(request), on_progress });
        self.checker.0.unbounded_send(Rc::downgrade(&job)).expect("`serve` runs for as long as the sender lives");
        Ticket { _job: job }
    }
}

impl PartialEq for Checker {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

async fn serve(mut jobs: UnboundedReceiver<Weak<Job>>, mut connection: Connection) {
    while let Some(job) = jobs.next().await {
        let Some(request) = job.upgrade().map(|job| job.request.clone()) else { continue };
        let report = |progress| {
            if let Some(job) = job.upgrade() {
                job.on_progress.emit(progress);
            }
        };
        let on_download = |asset| report(Progress::Downloading(asset));
        let mut result = connection.ask(&request, &on_download).await;
        // The fault may have been the worker's and not the text's, so a new one gets a second try.
        if result.as_ref().is_err_and(|failure| failure.is_lost_worker()) && job.strong_count() > 0 {
            result = connection.ask(&request, &on_download).await;
        }
        report(result.map_or_else(Progress::Failed, Progress::Answered));
    }
}
