//! A Web Worker that is sent one message at a time.

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::Array;
use manifix_protocol::Response;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, Event, MessageEvent, Url, WorkerOptions, WorkerType};

use super::Failure;
use crate::json::to_json;

type Outcome = Result<Response, Failure>;

/// Dropping it ends the thread, even in an endless loop.
pub(super) struct Worker {
    thread: web_sys::Worker,
    inbox: UnboundedReceiver<Outcome>,
    sender: UnboundedSender<Outcome>,
    _listeners: [EventListener; 2],
}

impl Worker {
    pub(super) fn spawn(url: &str) -> Option<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let url = same_origin_url(url).ok()?;
        let thread = web_sys::Worker::new_with_options(&url, &options).ok()?;
        let (sender, inbox) = unbounded();
        let listen = |kind: &'static str, outcome_of: fn(&Event) -> Outcome| {
            let sender = sender.clone();
            EventListener::new(&thread, kind, move |event| {
                drop(sender.unbounded_send(outcome_of(event)))
            })
        };
        let _listeners = [listen("message", decode), listen("error", |_| Err(Failure::Crashed))];
        Some(Self {
            thread,
            inbox,
            sender,
            _listeners,
        })
    }

    /// Sends a message, and waits for the response, a crash or the timeout.
    pub(super) async fn exchange(&mut self, text: &str, attachment: &JsValue, timeout_ms: u32) -> Outcome {
        self.thread
            .post_message(&Array::of2(&text.into(), attachment))
            .map_err(|_| Failure::Crashed)?;
        let sender = self.sender.clone();
        let _watchdog = Timeout::new(timeout_ms, move || drop(sender.unbounded_send(Err(Failure::TimedOut))));
        self.inbox.next().await.unwrap_or(Err(Failure::Crashed))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.thread.terminate();
    }
}

/// A worker's script has to be of the page's origin, but may import one that is not.
fn same_origin_url(url: &str) -> Result<String, JsValue> {
    if Url::new(url)?.origin() == gloo::utils::window().origin() {
        return Ok(url.to_owned());
    }
    let options = BlobPropertyBag::new();
    options.set_type("text/javascript");
    let script = Array::of1(&format!("import {};", to_json(&url)).into());
    let blob = Blob::new_with_str_sequence_and_options(&script, &options)?;
    Url::create_object_url_with_blob(&blob)
}

fn decode(event: &Event) -> Outcome {
    let data = event.unchecked_ref::<MessageEvent>().data();
    let json = data.as_string().ok_or(Failure::Crashed)?;
    manifix_json::from_str(&json).map_err(|_| Failure::Crashed)
}
