//! The page's end of the worker: requests go in, and answers or failures come out.

mod asset;
mod connection;
mod failure;
mod hook;
mod references;
mod worker;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::future::{Either, pending, select};
use futures::{FutureExt, StreamExt};
use gloo::timers::future::TimeoutFuture;
use js_sys::JsString;
use manifix_filetype::CRD_KIND;
use manifix_protocol::{Answer, Help, Message, Role, Setting, Task};
use manifix_schema::Version;
use wasm_bindgen::JsValue;
use yew::Callback;
use yew::platform::spawn_local;

pub(crate) use self::asset::Asset;
use self::asset::Build;
use self::connection::Connection;
pub(crate) use self::failure::Failure;
pub(crate) use self::hook::{Inquiry, use_answer};
use self::references::References;
use crate::Editor;

/// How long completions wait for the descriptions of fields before they come without.
const COMPLETION_PATIENCE_MS: u32 = 1_500;

/// One worker, for any number of editors. It starts with the first request and ends with the last clone.
#[derive(Clone)]
pub struct Checker {
    queue: Rc<Queue>,
    /// Rings once for each job.
    bell: UnboundedSender<()>,
}

struct Queue {
    /// The first is being served.
    jobs: RefCell<VecDeque<Weak<Job>>>,
    /// It holds up every job, so each is told of it.
    downloading: Cell<Option<Asset>>,
    references: References,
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
    /// The bytes of its [`Request::reference`], once they have arrived.
    downloaded: OnceCell<JsValue>,
}

impl Request {
    fn build(&self) -> Build {
        let is_plain = self.setting.role == Role::Manifest && self.setting.others.is_empty();
        if self.is_screening() || (is_plain && !self.text.includes(CRD_KIND, 0)) {
            Build::BuiltInKinds
        } else {
            Build::Full
        }
    }

    fn is_screening(&self) -> bool {
        matches!(self.task, Task::Screen { .. })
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
        let (references, (bell, rings)) = (References::new(url_of.clone()), unbounded());
        let queue = Rc::new(Queue {
            jobs: RefCell::default(),
            downloading: Cell::default(),
            references,
        });
        spawn_local(serve(queue.clone(), rings, Connection::new(url_of)));
        Self { queue, bell }
    }

    /// What is left of `text` without its Secrets and private keys, or `None` if it has none.
    pub(crate) async fn without_secrets(&self, text: &str, is_go: bool) -> Result<Option<String>, Failure> {
        let setting = Rc::new(Setting::new(Version::NEWEST, Role::Manifest));
        match self.answer(setting, Task::Screen { is_go }, text.into()).await? {
            Answer::Screened(kept) => Ok(Some(kept)),
            Answer::Nothing => Ok(None),
            _ => Err(Failure::Crashed),
        }
    }

    async fn answer(&self, setting: Rc<Setting>, task: Task, text: JsString) -> Result<Answer, Failure> {
        let (sender, mut progress) = unbounded();
        let _ticket = self.ask(
            setting,
            task,
            text,
            Callback::from(move |step| drop(sender.unbounded_send(step))),
        );
        loop {
            match progress.next().await {
                Some(Progress::Downloading(_)) => {}
                Some(Progress::Answered(answer)) => return Ok(answer),
                Some(Progress::Failed(failure)) => return Err(failure),
                None => return Err(Failure::Crashed),
            }
        }
    }

    fn ask(&self, setting: Rc<Setting>, task: Task, text: JsString, on_progress: Callback<Progress>) -> Ticket {
        let request = Rc::new(Request {
            setting,
            task,
            text,
            downloaded: OnceCell::new(),
        });
        let job = Rc::new(Job { request, on_progress });
        match job.request.reference() {
            Some((asset, _)) => self.enqueue_with(asset, &job),
            None => self.enqueue(&job),
        }
        Ticket { _job: job }
    }

    /// Has `job` wait for `asset` outside the queue.
    fn enqueue_with(&self, asset: Asset, job: &Rc<Job>) {
        let download = self.queue.references.download(asset);
        if download.peek().is_none() {
            job.on_progress.emit(Progress::Downloading(asset));
        }
        let is_hurried = matches!(job.request.task, Task::Assist(Help::Complete { .. }));
        let (checker, job) = (self.clone(), Rc::downgrade(job));
        spawn_local(async move {
            let patience = if is_hurried {
                TimeoutFuture::new(COMPLETION_PATIENCE_MS).left_future()
            } else {
                pending().right_future()
            };
            let result = match select(download, patience).await {
                Either::Left((result, _)) => result,
                Either::Right(_) => Err(Failure::Unavailable(asset)),
            };
            let Some(job) = job.upgrade() else { return };
            match result {
                Ok(bytes) => drop(job.request.downloaded.set(bytes)),
                // Help is still help without descriptions, but a CRD would come out wrong.
                Err(_) if matches!(job.request.task, Task::Assist(_)) => {}
                Err(failure) => return job.on_progress.emit(Progress::Failed(failure)),
            }
            checker.enqueue(&job);
        });
    }

    fn enqueue(&self, job: &Rc<Job>) {
        self.queue.jobs.borrow_mut().push_back(Rc::downgrade(job));
        self.bell
            .unbounded_send(())
            .expect("`serve` runs for as long as a sender lives");
        if let Some(asset) = self.queue.downloading.get() {
            job.on_progress.emit(Progress::Downloading(asset));
        }
    }
}

impl Subject {
    pub(crate) fn ask(&self, task: Task, on_progress: Callback<Progress>) -> Ticket {
        self.checker
            .ask(self.setting.clone(), task, self.editor.js_text(), on_progress)
    }

    pub(crate) async fn answer(&self, task: Task) -> Result<Answer, Failure> {
        self.checker
            .answer(self.setting.clone(), task, self.editor.js_text())
            .await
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
        waiting
            .iter()
            .for_each(|job| job.on_progress.emit(Progress::Downloading(asset)));
    };
    while rings.next().await.is_some() {
        let job = queue.jobs.borrow()[0].clone();
        if let Some(request) = job.upgrade().map(|job| job.request.clone()) {
            let mut result = connection.ask(&request, &on_download).await;
            // The fault may have been the worker's and not the text's, so a new one gets a second try.
            if result.as_ref().is_err_and(|failure| failure.is_lost_worker()) && job.strong_count() > 0 {
                result = connection.ask(&request, &on_download).await;
            }
            if let Err(Failure::Damaged(asset)) = result {
                queue.references.distrust(asset);
            }
            queue.downloading.set(None);
            if let Some(job) = job.upgrade() {
                job.on_progress
                    .emit(result.map_or_else(Progress::Failed, Progress::Answered));
            }
        }
        queue.jobs.borrow_mut().pop_front();
    }
}
