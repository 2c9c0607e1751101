//! The pane with the output of a chart or an overlay. This keeps it rendered. What it shows is drawn by web/output/,
//! which is downloaded on first use.

use std::rc::Rc;

use manifix_protocol::{File, FileContext, Query, QueryResult, RenderOptions};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use super::waiting::waiting;
use crate::checker::{QueryTarget, use_query};
use crate::editor::OutputView;
use crate::json::{from_js, to_js};
use crate::session::TYPING_PAUSE_MS;
use crate::{Editor, WorkerClient};

/// What the user wants of the pane's host. See `OutputRequest` in web/bridge/output.ts.
#[derive(Deserialize)]
pub enum OutputRequest {
    /// Show the file with this name, and leave the focus where it is.
    Open(String),
    /// Add this file, and open it.
    Add(File),
    Options(RenderOptions),
}

#[derive(PartialEq, Properties)]
pub(crate) struct OutputProps {
    /// The file that `context` is about.
    pub(crate) editor: Rc<Editor>,
    /// The output is rendered again when this changes.
    pub(crate) revision: u32,
    pub(crate) checker: WorkerClient,
    pub(crate) context: Rc<FileContext>,
    /// Whether the host takes [`OutputRequest::Add`].
    pub(crate) can_add: bool,
    /// Only the first one is ever used.
    pub(crate) on_request: Callback<OutputRequest>,
}

/// See `OutputState` in web/bridge/output.ts.
#[derive(Serialize)]
struct OutputState<'a> {
    file: &'a str,
    options: &'a RenderOptions,
    can_add: bool,
    is_pending: bool,
}

#[component]
pub(crate) fn Output(props: &OutputProps) -> Html {
    let OutputProps { editor, context, .. } = props;
    let target = QueryTarget {
        checker: props.checker.clone(),
        editor: editor.clone(),
        revision: props.revision,
        context: context.clone(),
    };
    let request = use_query(&target, Some(Query::Render), TYPING_PAUSE_MS);

    let parent = use_node_ref();
    let view = use_mut_ref(|| None::<OutputView>);
    use_effect_with((), {
        let parent = parent.clone();
        let view = view.clone();
        let on_request = props.on_request.clone();
        move |()| {
            let parent: Element = parent.cast().expect("effects run after rendering");
            let on_request = Closure::<dyn Fn(JsValue)>::new(move |request| on_request.emit(from_js(&request)));
            view.replace(Some(OutputView::new(&parent, on_request.into_js_value())));
            move || {
                if let Some(view) = view.take() {
                    view.destroy();
                }
            }
        }
    });
    use_effect({
        let state = to_js(&OutputState {
            file: &context.name,
            options: &context.render,
            can_add: props.can_add,
            is_pending: request.is_pending,
        });
        let editor = editor.clone();
        let result = request.result.clone();
        move || {
            if let Some(view) = view.borrow().as_ref() {
                editor.show_with(view, state, json_of(result.as_deref()));
            }
        }
    });

    let has_output = json_of(request.result.as_deref()).is_some();
    // Most files of a folder are no part of a chart or an overlay.
    let is_hidden = !has_output && request.failure.is_none() && (context.is_in_folder || !request.is_pending);
    html! {
        <section class="pane output" aria-label="Output" aria-busy={request.is_pending.to_string()} hidden={is_hidden}>
            <div ref={parent} hidden={!has_output}></div>
            if !has_output { { waiting(&request) } }
        </section>
    }
}

fn json_of(result: Option<&QueryResult>) -> Option<&str> {
    match result {
        Some(QueryResult::ForEditor(json)) => Some(json),
        _ => None,
    }
}
