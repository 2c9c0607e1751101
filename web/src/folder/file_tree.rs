//! Shows the tree, with the problems in each file and folder counted. Only what is expanded is rendered.

use std::rc::Rc;

use manifix_protocol::folder::Counts;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Host;
use super::overview::describe_problems;
use super::survey::Survey;
use super::tree::Tree;

/// A tree with no more nodes than this starts expanded, since it fits on the screen.
const MAX_NODES_EXPANDED_AT_FIRST: usize = 30;

#[derive(PartialEq, Properties)]
pub(super) struct FileTreeProps {
    pub(super) host: Host,
    pub(super) tree: Rc<Tree>,
    pub(super) survey: Option<Rc<Survey>>,
    /// The index of the file that is open.
    pub(super) open: Option<usize>,
    pub(super) on_open: Callback<usize>,
}

/// Its vectors have an entry for each node.
pub(super) struct FileTree {
    is_expanded: Vec<bool>,
    statuses: Vec<Status>,
    /// The node that Tab stops at. It is always visible.
    focused: usize,
    /// The node to bring into view after the next render.
    to_reveal: Option<usize>,
}

/// Of a file, or of all that is in a folder.
#[derive(Clone, Copy, Default)]
struct Status {
    counts: Counts,
    is_changed: bool,
    is_skipped: bool,
}

pub(super) enum Message {
    Focused(usize),
    /// Open this file, or expand or collapse this folder.
    Chosen(usize),
    Moved(Move),
}

#[derive(Clone, Copy)]
pub(super) enum Move {
    Up,
    Down,
    First,
    Last,
    /// Expand the folder or, if it is expanded, go into it.
    In,
    /// Collapse the folder, or else go to the one around it.
    Out,
}

impl Component for FileTree {
    type Message = Message;
    type Properties = FileTreeProps;

    fn create(ctx: &Context<Self>) -> Self {
        let nodes = ctx.props().tree.nodes.len();
        Self {
            is_expanded: vec![nodes <= MAX_NODES_EXPANDED_AT_FIRST; nodes],
            statuses: statuses(ctx.props()),
            focused: 0,
            to_reveal: None,
        }
    }

    fn changed(&mut self, ctx: &Context<Self>, old: &FileTreeProps) -> bool {
        let props = ctx.props();
        self.statuses = statuses(props);
        let has_new_files = props.tree.nodes.len() != old.tree.nodes.len();
        if has_new_files {
            *self = <Self as Component>::create(ctx);
        }
        if (props.open != old.open || has_new_files)
            && let Some(file) = props.open
        {
            let node = props.tree.node_of_file[file];
            for folder in props.tree.ancestry(node) {
                self.is_expanded[folder] = true;
            }
            self.focused = node;
            self.to_reveal = Some(node);
        }
        true
    }

    fn update(&mut self, ctx: &Context<Self>, message: Message) -> bool {
        let props = ctx.props();
        match message {
            Message::Focused(node) => self.focused = node,
            Message::Chosen(node) => {
                self.focused = node;
                match props.tree.nodes[node].file {
                    Some(file) => props.on_open.emit(file),
                    None => self.is_expanded[node] = !self.is_expanded[node],
                }
            }
            Message::Moved(direction) => self.step(&props.tree, direction),
        }
        true
    }

    fn view(&self, ctx: &Context<Self>) -> Html {
        let visible = ctx.props().tree.visible(&self.is_expanded);
        let focused = self.focused;
        let onkeydown = ctx.link().batch_callback(move |event: KeyboardEvent| {
            let message = message_of_key(&event, focused)?;
            event.prevent_default();
            Some(message)
        });
        html! {
            <ul class="tree" role="tree" aria-label="Files" {onkeydown}>
                { for visible.into_iter().map(|node| self.row(ctx, node)) }
            </ul>
        }
    }

    fn rendered(&mut self, ctx: &Context<Self>, _is_first: bool) {
        if let Some(node) = self.to_reveal.take() {
            ctx.props().host.scroll_to(&row_id(node));
        }
    }
}

impl FileTree {
    fn step(&mut self, tree: &Tree, direction: Move) {
        let node = self.focused;
        let is_folder = tree.nodes[node].file.is_none();
        let is_open_folder = is_folder && self.is_expanded[node];
        let visible = tree.visible(&self.is_expanded);
        let target = match direction {
            Move::Up => visible.iter().copied().rfind(|&other| other < node),
            Move::Down => visible.iter().copied().find(|&other| other > node),
            Move::First => visible.first().copied(),
            Move::Last => visible.last().copied(),
            Move::In if is_open_folder => Some(node + 1),
            Move::In => {
                self.is_expanded[node] = true;
                None
            }
            Move::Out if is_open_folder => {
                self.is_expanded[node] = false;
                None
            }
            Move::Out => tree.nodes[node].parent,
        };
        if let Some(target) = target
            && let Some(row) = gloo::utils::document().get_element_by_id(&row_id(target))
        {
            self.focused = target;
            row.unchecked_into::<HtmlElement>().focus().ok();
        }
    }

    fn row(&self, ctx: &Context<Self>, index: usize) -> Html {
        let node = &ctx.props().tree.nodes[index];
        let status = self.statuses[index];
        let Counts { errors, warnings, .. } = status.counts;
        let is_open = node.file.is_some() && node.file == ctx.props().open;
        let is_expanded = node.file.is_none().then(|| self.is_expanded[index].to_string());
        html! {
            <li
                key={index}
                id={row_id(index)}
                role="treeitem"
                class={classes!(status.is_skipped.then_some("skipped"), status.is_changed.then_some("changed"))}
                style={format!("--depth: {}", node.depth)}
                tabindex={if index == self.focused { "0" } else { "-1" }}
                title={status.describe()}
                aria-label={&node.label}
                aria-level={(node.depth + 1).to_string()}
                aria-expanded={is_expanded}
                aria-selected={is_open.to_string()}
                onfocus={ctx.link().callback(move |_| Message::Focused(index))}
                onclick={ctx.link().callback(move |_| Message::Chosen(index))}
            >
                <span class="name">{ &node.label }</span>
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

fn statuses(props: &FileTreeProps) -> Vec<Status> {
    let tree = &props.tree;
    let mut statuses = vec![Status::default(); tree.nodes.len()];
    let Some(survey) = &props.survey else { return statuses };
    for (file, &own_node) in survey.files.iter().zip(&tree.node_of_file) {
        statuses[own_node].is_skipped = file.summary.skipped.is_some();
        for node in tree.ancestry(own_node) {
            statuses[node].counts.add(file.summary.counts);
            statuses[node].is_changed |= file.is_changed;
        }
    }
    statuses
}

fn message_of_key(event: &KeyboardEvent, focused: usize) -> Option<Message> {
    // With these, the arrows are the browser's Back and Forward.
    if event.alt_key() || event.meta_key() {
        return None;
    }
    let direction = match event.key().as_str() {
        "Enter" | " " => return Some(Message::Chosen(focused)),
        "ArrowUp" => Move::Up,
        "ArrowDown" => Move::Down,
        "Home" => Move::First,
        "End" => Move::Last,
        "ArrowRight" => Move::In,
        "ArrowLeft" => Move::Out,
        _ => return None,
    };
    Some(Message::Moved(direction))
}

fn row_id(node: usize) -> String {
    format!("node-{node}")
}
