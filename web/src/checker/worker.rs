use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use manifix_protocol::Reply;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Event, MessageEvent, WorkerOptions, WorkerType};

use super::Failure;

type Heard = Result<Reply, Failure>;

/// One Web Worker, spoken to a message at a time. Dropping it ends the thread, even in an endless loop.
pub(super) struct Worker {
    thread: web_sys::Worker,
    inbox: UnboundedReceiver<Heard>,
    sender: UnboundedSender<Heard>,
    _listeners: [EventListener; 2],
}

impl Worker {
    /// Begins to download and start the worker. Its first reply says that it is ready.
    pub(super) fn spawn(url: &str) -> Result<Self, Failure> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let thread = web_sys::Worker::new_with_options(url, &options).map_err(|_| Failure::WorkerUnavailable)?;
        let (sender, inbox) = unbounded();
        let listen = |kind: &'static str, hear: fn(&Event) -> Heard| {
            let sender = sender.clone();
            EventListener::new(&thread, kind, move |event| drop(sender.unbounded_send(hear(event))))
        };
        let _listeners = [listen("message", decode), listen("error", |_| Err(Failure::Crashed))];
        Ok(Self { thread, inbox, sender, _listeners })
    }

    pub(super) async fn exchange(&mut self, message: &JsValue, patience_ms: u32) -> Heard {
        self.thread.post_message(message).map_err(|_| Failure::Crashed)?;
        self.next_reply(patience_ms).await
    }

    pub(super) async fn next_reply(&mut self, patience_ms: u32) -> Heard {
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

fn decode(event: &Event) -> Heard {
    let json = event.unchecked_ref::<MessageEvent>().data().as_string();
    json.and_then(|json| serde_json::from_str(&json).ok()).ok_or(Failure::Crashed)
}
