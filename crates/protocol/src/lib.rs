//! The messages between the page and its worker, so that the page never links the engine.
//!
//! The worker says [`Reply::Ready`] once it has started, and from then on gives one reply to each [`Message`].
//! Both travel as JSON. Page and worker are always of one release, so nothing here has to stay as it is.

mod answer;
mod setting;

pub use answer::*;
pub use setting::{File, Options, Role, Setting, mentions_crd};

use manifix_schema::Version;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// Comes with the bytes of the pack.
    Pack(Version),
    /// Holds for the questions that follow. It may be large and seldom changes, so it is not sent with each.
    Setting(Setting),
    /// Comes with the text that it is about.
    Ask(Task),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    Check,
    /// Apply the sure fixes for errors and, with `guess`, the best of the uncertain ones.
    Fix {
        guess: bool,
    },
    /// Explain the rule with this code.
    Rule(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Ready,
    /// The bytes that came with the message were unreadable.
    Damaged,
    Answered(Answer),
}
