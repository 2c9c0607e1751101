//! A message about something that just happened.

use yew::prelude::*;

use super::playground::Message;
use super::saving::Checkpoint;
use crate::components::controls::{Icon, button, icon_button};

/// It stays until it is dismissed or the tabs change.
pub(super) struct Notice {
    lines: Vec<String>,
    is_warning: bool,
    /// The state before, if the user may want it back.
    pub(super) before: Option<Checkpoint>,
}

impl Notice {
    /// The length of a warning, since a dropped folder may have a fault in every file. Further lines are only counted.
    const MAX_LINES: usize = 4;

    /// `None` if there are no lines.
    pub(super) fn warning(mut lines: Vec<String>) -> Option<Self> {
        if lines.len() > Self::MAX_LINES {
            let rest = lines.split_off(Self::MAX_LINES - 1);
            lines.push(format!("And {} more.", rest.len()));
        }
        (!lines.is_empty()).then_some(Self {
            lines,
            is_warning: true,
            before: None,
        })
    }

    pub(super) fn undoable(line: String, before: Checkpoint) -> Self {
        Self {
            lines: vec![line],
            is_warning: false,
            before: Some(before),
        }
    }

    pub(super) fn with_lines(mut self, lines: Vec<String>) -> Self {
        self.lines.extend(lines);
        self
    }

    pub(super) fn view(&self, send: &Callback<Message>) -> Html {
        html! {
            <div class={classes!("notice", self.is_warning.then_some("warning"))} role="alert">
                <div>for line in &self.lines { <p>{ line }</p> }</div>
                if self.before.is_some() { { button("Bring it back", send.reform(|_| Message::BringBack)) } }
                { icon_button(Icon::CLOSE, "Dismiss", Some(send.reform(|_| Message::Dismiss))) }
            </div>
        }
    }
}
