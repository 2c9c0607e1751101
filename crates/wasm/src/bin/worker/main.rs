//! The page's Web Worker: carries messages to a [`Session`] and its replies back.

mod session;

use gloo::events::EventListener;
use js_sys::Uint8Array;
use manifix_protocol::Reply;
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::session::Session;

fn main() {
    console_error_panic_hook::set_once();
    let mut session = Session::default();
    EventListener::new(&scope(), "message", move |event| {
        let message = event.unchecked_ref::<MessageEvent>().data();
        post(&match message.as_string() {
            Some(json) => session.answer(&serde_json::from_str(&json).expect("the page speaks the protocol")),
            None => session.load(&Uint8Array::new(&message).to_vec()),
        });
    })
    .forget();
    post(&Reply::Ready);
}

fn post(reply: &Reply) {
    let json = serde_json::to_string(reply).expect("a reply is plain data");
    scope().post_message(&json.into()).expect("a string can be posted");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
