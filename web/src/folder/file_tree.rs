//! Shows the tree, with the problems in each file and folder counted. Only what is expanded is rendered.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Host;
use super::survey::Survey;
use super::tree::Tree;
use super::tree_rows::{Row, Rows, Status, row_id};

/// A tree with no more nodes than this starts expanded, since it fits on the screen.
const MAX_NODES_EXPANDED_AT_FIRST: usize = 30;
/// How many neighbouring nodes are rendered as one. A change to a row then costs only the rows of its block.
const NODES_PER_BLOCK: usize = 64;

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
    /// The same for every render, so that a block of unchanged rows has equal properties.
    send: Callback<Message>,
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
            send: ctx.link().callback(|message| message),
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
        let blocks = visible.chunk_by(|one, next| one / NODES_PER_BLOCK == next / NODES_PER_BLOCK);
        let block = |nodes: &[usize]| {
            let rows: Vec<Row> = nodes.iter().map(|&node| self.row(ctx.props(), node)).collect();
            html! { <Rows key={nodes[0] / NODES_PER_BLOCK} {rows} send={&self.send} /> }
        };
        html! {
            <ul class="tree" role="tree" aria-label="Files" {onkeydown}>
                { for blocks.map(block) }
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

    fn row(&self, props: &FileTreeProps, index: usize) -> Row {
        let node = &props.tree.nodes[index];
        Row {
            index,
            label: node.label.clone(),
            depth: node.depth,
            status: self.statuses[index],
            is_focused: index == self.focused,
            is_open: node.file.is_some() && node.file == props.open,
            is_expanded: node.file.is_none().then(|| self.is_expanded[index]),
        }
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
