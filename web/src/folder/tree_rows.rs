//! The rows of the file tree.

use manifix_protocol::folder::Counts;
use yew::prelude::*;

use super::file_tree::Message;
use super::overview::describe_problems;

#[derive(PartialEq)]
pub(super) struct Row {
    /// The index of its node.
    pub(super) index: usize,
    pub(super) label: AttrValue,
    pub(super) depth: usize,
    pub(super) status: Status,
    pub(super) is_focused: bool,
    /// Whether its file is in the editor.
    pub(super) is_open: bool,
    /// `None` for a file.
    pub(super) is_expanded: Option<bool>,
}

/// Of a file, or of all that is in a folder.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Status {
    pub(super) counts: Counts,
    pub(super) is_changed: bool,
    pub(super) is_skipped: bool,
}

#[derive(PartialEq, Properties)]
pub(super) struct RowsProps {
    pub(super) rows: Vec<Row>,
    pub(super) send: Callback<Message>,
}

#[component]
pub(super) fn Rows(props: &RowsProps) -> Html {
    props.rows.iter().map(|row| row.view(&props.send)).collect()
}

impl Row {
    fn view(&self, send: &Callback<Message>) -> Html {
        let Self { index, status, .. } = *self;
        let Counts { errors, warnings, .. } = status.counts;
        html! {
            <li
                key={index}
                id={row_id(index)}
                role="treeitem"
                class={classes!(status.is_skipped.then_some("skipped"), status.is_changed.then_some("changed"))}
                style={format!("--depth: {}", self.depth)}
                tabindex={if self.is_focused { "0" } else { "-1" }}
                title={status.describe()}
                aria-label={&self.label}
                aria-level={(self.depth + 1).to_string()}
                aria-expanded={self.is_expanded.map(|is_expanded| is_expanded.to_string())}
                aria-selected={self.is_open.to_string()}
                onfocus={send.reform(move |_| Message::Focused(index))}
                onclick={send.reform(move |_| Message::Chosen(index))}
            >
                <span class="name">{ &self.label }</span>
                if errors > 0 { <span class="count error">{ errors }</span> }
                if warnings > 0 { <span class="count warning">{ warnings }</span> }
            </li>
        }
    }
}

impl Status {
    /// Such as "2 errors, changed".
    fn describe(self) -> Option<String> {
        let mut parts = Vec::new();
        parts.extend(describe_problems(self.counts));
        if self.is_skipped {
            parts.push("skipped".to_owned());
        }
        if self.is_changed {
            parts.push("changed".to_owned());
        }
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

pub(super) fn row_id(node: usize) -> String {
    format!("node-{node}")
}
