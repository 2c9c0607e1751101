//! The messages between the page and its worker, so that the page never links the engine.
//!
//! The worker says [`Reply::Ready`] once it has started, and from then on gives one reply to each [`Message`].
//! Both travel as JSON. Page and worker are always of one release, so nothing here has to stay as it is.

mod answer;
mod setting;
mod task;

pub use answer::*;
pub use manifix_assist::answer as assist;
pub use setting::{File, Options, Role, Setting};
pub use task::{FixScope, Help, Task, kind_of};

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// Comes with the bytes of a pack.
    Pack,
    /// Comes with the table of descriptions.
    Descriptions,
    /// Comes with every [`RuleText`], as a list in JSON.
    Rules,
    /// Holds for the questions that follow. It may be large and seldom changes, so it is not sent with each.
    Setting(Setting),
    /// Comes with the text that it is about.
    Ask(Task),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Ready,
    /// The bytes that came with the message were unreadable.
    Damaged,
    Answered(Answer),
}
