//! The page's end of the worker: requests go in, and answers or failures come out.

mod asset;
mod connection;
mod failure;
mod hook;
mod worker;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use js_sys::JsString;
use manifix_protocol::{Answer, CRD_KIND, Message, Role, Setting, Task};
use yew::Callback;

pub(crate) use self::asset::Asset;
use self::asset::Build;
use self::connection::Connection;
pub(crate) use self::failure::Failure;
pub(crate) use self::hook::{Inquiry, use_answer};
use crate::Editor;

/// One worker, for any number of editors. It starts with the first request and ends with the last clone.
#[derive(Clone)]
pub struct Checker {
    queue: Rc<Queue>,
    /// Rings once for each job.
    bell: UnboundedSender<()>,
}

#[derive(Default)]
struct Queue {
    /// The first is being served.
    jobs: RefCell<VecDeque<Weak<Job>>>,
    /// It holds up every job, so each is told of it.
    downloading: Cell<Option<Asset>>,
}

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

impl Request {
    fn build(&self) -> Build {
        let is_plain = self.setting.role == Role::Manifest && self.setting.others.is_empty();
        if is_plain && !self.text.includes(CRD_KIND, 0) { Build::BuiltInKinds } else { Build::Full }
    }

    /// What the worker needs for it besides a pack, and the message that hands that over.
    fn reference(&self) -> Option<(Asset, Message)> {
        let wants_descriptions = match &self.task {
            Task::Rule(_) => return Some((Asset::Rules, Message::Rules)),
            Task::Assist(help) => help.shows_descriptions(),
            // Those of imported types go into a CRD, and so count towards its size.
            _ => self.setting.role == Role::Go,
        };
        wants_descriptions.then_some((Asset::Descriptions, Message::Descriptions))
    }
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
        let (queue, (bell, rings)) = (Rc::<Queue>::default(), unbounded());
        yew::platform::spawn_local(serve(queue.clone(), rings, Connection::new(url_of)));
        Self { queue, bell }
    }
}

impl Subject {
    pub(crate) fn ask(&self, task: Task, on_progress: Callback<Progress>) -> Ticket {
        let request = Request { setting: self.setting.clone(), task, text: self.editor.js_text() };
        let job = Rc::new(Job { request: Rc::new(request), on_progress });
        let Checker { queue, bell } = &self.checker;
        queue.jobs.borrow_mut().push_back(Rc::downgrade(&job));
        bell.unbounded_send(()).expect("`serve` runs for as long as a sender lives");
        if let Some(asset) = queue.downloading.get() {
            job.on_progress.emit(Progress::Downloading(asset));
        }
        Ticket { _job: job }
    }
}

impl PartialEq for Checker {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.queue, &other.queue)
    }
}

async fn serve(queue: Rc<Queue>, mut rings: UnboundedReceiver<()>, mut connection: Connection) {
    let on_download = |asset| {
        queue.downloading.set(Some(asset));
        let waiting: Vec<_> = queue.jobs.borrow().iter().filter_map(Weak::upgrade).collect();
        waiting.iter().for_each(|job| job.on_progress.emit(Progress::Downloading(asset)));
    };
    while rings.next().await.is_some() {
        let job = queue.jobs.borrow()[0].clone();
        if let Some(request) = job.upgrade().map(|job| job.request.clone()) {
            let mut result = connection.ask(&request, &on_download).await;
            // The fault may have been the worker's and not the text's, so a new one gets a second try.
            if result.as_ref().is_err_and(|failure| failure.is_lost_worker()) && job.strong_count() > 0 {
                result = connection.ask(&request, &on_download).await;
            }
            queue.downloading.set(None);
            if let Some(job) = job.upgrade() {
                job.on_progress.emit(result.map_or_else(Progress::Failed, Progress::Answered));
            }
        }
        queue.jobs.borrow_mut().pop_front();
    }
}
