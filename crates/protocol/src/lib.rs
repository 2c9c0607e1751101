//! The messages between the page and its worker, so that the page never links the engine.
//!
//! The worker says [`Reply::Ready`] once it has started, and from then on gives one reply to each message.
//! A message is either a schema pack, as a `Uint8Array`, or a [`Request`], as a JSON string. Replies are JSON strings.

use manifix_diagnostic::report::Problem;
use manifix_schema::Version;
use serde::{Deserialize, Serialize};

/// What an answer is about: one state of the text, under one version of Kubernetes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    /// How many times the text had been edited.
    pub edits: u32,
    pub version: Version,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub revision: Revision,
    pub task: Task,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    Check,
    /// Apply the sure fixes for errors.
    Fix,
    /// Apply the best of the uncertain fixes too.
    Guess,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    /// The worker has started, or has loaded the pack that later requests are judged by.
    Ready,
    /// The pack was unreadable, or a request came before any pack.
    NoPack,
    Answered(Revision, Answer),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    Checked(Vec<Problem>),
    Fixed(Repair),
    Guessed(Repair),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    pub text: String,
    /// The titles of the fixes that led to `text`.
    pub applied: Vec<String>,
    pub errors_left: usize,
}
