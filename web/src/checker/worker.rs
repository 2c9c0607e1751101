use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::Array;
use manifix_protocol::Reply;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, Event, MessageEvent, Url, WorkerOptions, WorkerType};

use super::Failure;
use crate::json::to_json;

type Heard = Result<Reply, Failure>;

/// One Web Worker, spoken to a message at a time. Dropping it ends the thread, even in an endless loop.
pub(super) struct Worker {
    thread: web_sys::Worker,
    inbox: UnboundedReceiver<Heard>,
    sender: UnboundedSender<Heard>,
    _listeners: [EventListener; 2],
}

impl Worker {
    pub(super) fn spawn(url: &str) -> Option<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let thread = web_sys::Worker::new_with_options(&of_this_origin(url).ok()?, &options).ok()?;
        let (sender, inbox) = unbounded();
        let listen = |kind: &'static str, hear: fn(&Event) -> Heard| {
            let sender = sender.clone();
            EventListener::new(&thread, kind, move |event| drop(sender.unbounded_send(hear(event))))
        };
        let _listeners = [listen("message", decode), listen("error", |_| Err(Failure::Crashed))];
        Some(Self {
            thread,
            inbox,
            sender,
            _listeners,
        })
    }

    pub(super) async fn exchange(&mut self, text: &str, attachment: &JsValue, patience_ms: u32) -> Heard {
        self.thread
            .post_message(&Array::of2(&text.into(), attachment))
            .map_err(|_| Failure::Crashed)?;
        let sender = self.sender.clone();
        let _watchdog = Timeout::new(patience_ms, move || drop(sender.unbounded_send(Err(Failure::Stuck))));
        self.inbox.next().await.unwrap_or(Err(Failure::Crashed))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.thread.terminate();
    }
}

/// A worker's script has to be of the page's origin, but may import one that is not.
fn of_this_origin(url: &str) -> Result<String, JsValue> {
    if Url::new(url)?.origin() == gloo::utils::window().origin() {
        return Ok(url.to_owned());
    }
    let options = BlobPropertyBag::new();
    options.set_type("text/javascript");
    let script = Array::of1(&format!("import {};", to_json(&url)).into());
    Url::create_object_url_with_blob(&Blob::new_with_str_sequence_and_options(&script, &options)?)
}

fn decode(event: &Event) -> Heard {
    let json = event.unchecked_ref::<MessageEvent>().data().as_string();
    json.and_then(|json| serde_json::from_str(&json).ok())
        .ok_or(Failure::Crashed)
}
