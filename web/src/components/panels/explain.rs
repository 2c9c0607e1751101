//! The panel that browses and searches the schema.

use manifix_protocol::assist::{Explanation, Hit, Summary};
use manifix_protocol::{AssistQuery, Query, QueryResult, kind_of};
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use crate::checker::{QueryTarget, use_query};
use crate::components::controls::button;
use crate::components::prose::prose;
use crate::components::waiting::waiting;
use crate::session::TYPING_PAUSE_MS;

#[derive(PartialEq, Properties)]
pub(crate) struct ExplainProps {
    pub(crate) target: QueryTarget,
    /// The path to explain while the search field is empty.
    pub(crate) path: Option<String>,
    /// Set while the panel follows the cursor, which may be on a field that has no path.
    pub(crate) cursor: Option<usize>,
    pub(crate) on_explain: Callback<Option<String>>,
}

#[component]
pub(crate) fn Explain(props: &ExplainProps) -> Html {
    let ExplainProps {
        target,
        path,
        cursor,
        on_explain,
    } = props;
    let search = use_state(String::new);
    let input = use_node_ref();
    // A search ends when the user goes elsewhere. The path at the cursor does not tell that, because it arrives from the
    // worker, perhaps after they have begun to type.
    let browsed_path = path.clone().filter(|_| cursor.is_none());
    use_effect_with((*cursor, browsed_path), {
        let set_search = search.setter();
        let input = input.clone();
        move |_| {
            // A late fix moves the cursor too, while the user is still in the field.
            let is_focused = input
                .cast::<Element>()
                .is_some_and(|input| input.matches(":focus") == Ok(true));
            if !is_focused {
                set_search.set(String::new());
            }
        }
    });

    let query = match (search.trim(), cursor, path) {
        ("", Some(cursor), _) => AssistQuery::ExplainAt(*cursor),
        ("", None, Some(path)) => AssistQuery::Explain(path.clone()),
        (typed, ..) => AssistQuery::Search {
            query: typed.to_owned(),
            near: path.clone(),
        },
    };
    // A click is answered at once, whereas typing and moving the cursor wait for a pause.
    let follows_keys = !search.is_empty() || cursor.is_some();
    let debounce_ms = if follows_keys { TYPING_PAUSE_MS } else { 0 };
    let request = use_query(target, Some(Query::Assist(query)), debounce_ms);

    let set_search = search.setter();
    let on_search = Callback::from(move |typed| set_search.set(typed));
    let on_navigate = Callback::from({
        let on_search = on_search.clone();
        let on_explain = on_explain.clone();
        move |path| {
            on_search.emit(String::new());
            on_explain.emit(Some(path));
        }
    });
    let content = match request.result.as_deref() {
        Some(QueryResult::Explained(explanation)) => explanation_view(explanation, &on_navigate, &on_search),
        Some(QueryResult::Hits(hits)) if hits.is_empty() => {
            html! { <p class="muted">{ "No field or kind has that name." }</p> }
        }
        Some(QueryResult::Hits(hits)) => hit_list(hits, &on_navigate),
        Some(QueryResult::Misplaced(reason, hits)) => html! {
            <>
                <p>{ prose(reason) }{ " These exist:" }</p>
                { hit_list(hits, &on_navigate) }
            </>
        },
        Some(QueryResult::Refused(reason)) => html! { <p class="muted">{ prose(reason) }</p> },
        _ => waiting(&request),
    };
    let oninput = on_search.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    html! {
        <>
            <label class="field">
                <span>{ "Where may a field go? Search for it, or for a kind" }</span>
                <input ref={input} type="search" spellcheck="false" autocapitalize="off"
                    value={(*search).clone()} {oninput}
                />
            </label>
            <div class="explanation" aria-busy={request.is_pending.to_string()}>{ content }</div>
        </>
    }
}

fn explanation_view(explanation: &Explanation, on_navigate: &Callback<String>, on_search: &Callback<String>) -> Html {
    let Explanation {
        api_version,
        path,
        field,
        type_description,
        fields,
    } = explanation;
    // Each dot after the kind ends the path of an ancestor.
    let kind_length = kind_of(path).len();
    let dots = path.match_indices('.').map(|(dot, _)| dot);
    let ancestor_ends = dots.filter(|&dot| dot >= kind_length);
    let ancestor = |end: usize| {
        let ancestor = path[..end].to_owned();
        let label = ancestor.rsplit(['.', ' ']).next().unwrap_or_default().to_owned();
        html! { <li><button onclick={on_navigate.reform(move |_| ancestor.clone())}>{ label }</button></li> }
    };
    let name = field.name.clone();
    let is_kind = kind_of(path) == path;
    let about_type = type_description
        .iter()
        .filter(|&text| Some(text) != field.description.as_ref());
    html! {
        <>
            <ol class="trail" aria-label="Parents"><li>{ api_version }</li>{ for ancestor_ends.map(ancestor) }</ol>
            <h3>{ &field.name }{ " " }{ type_label(field) }</h3>
            if !field.values.is_empty() {
                <p>{ "One of" } for value in &field.values { { " " }<code>{ value }</code> }</p>
            }
            for text in field.description.iter().chain(about_type) {
                <p class="description">{ text }</p>
            }
            if !is_kind { { button("Where may this field go?", on_search.reform(move |_| name.clone())) } }
            <ul class="fields" aria-label="Fields">
                for child in fields {
                    { field_row(&child.name, format!("{path}.{}", child.name), child, on_navigate) }
                }
            </ul>
        </>
    }
}

fn hit_list(hits: &[Hit], on_navigate: &Callback<String>) -> Html {
    html! {
        <ul class="fields">
            for Hit { path, field } in hits { { field_row(path, path.clone(), field, on_navigate) } }
        </ul>
    }
}

fn field_row(label: &str, path: String, field: &Summary, on_navigate: &Callback<String>) -> Html {
    html! {
        <li>
            <button onclick={on_navigate.reform(move |_| path.clone())}>
                <span><span class="name">{ label }</span>{ " " }{ type_label(field) }</span>
                if let Some(description) = &field.description { <span class="gist">{ description }</span> }
            </button>
        </li>
    }
}

fn type_label(field: &Summary) -> Html {
    html! { <span class="muted">{ &field.type_name }{ if field.required { ", required" } else { "" } }</span> }
}
