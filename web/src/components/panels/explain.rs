use manifix_protocol::assist::{Explanation, Hit, Summary};
use manifix_protocol::{Answer, Help, Task, kind_of};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::checker::{Subject, use_answer};
use crate::components::controls::button;
use crate::components::prose::prose;
use crate::components::waiting::waiting;
use crate::session::TYPING_PAUSE_MS;

#[derive(PartialEq, Properties)]
pub(crate) struct ExplainProps {
    pub(crate) subject: Subject,
    /// What to explain while nothing is searched for.
    pub(crate) path: Option<String>,
    /// Set while the panel follows the cursor, which may be on a field that has no path.
    pub(crate) cursor: Option<usize>,
    pub(crate) on_explain: Callback<Option<String>>,
}

/// Browses and searches the schema.
#[component]
pub(crate) fn Explain(
    ExplainProps {
        subject,
        path,
        cursor,
        on_explain,
    }: &ExplainProps,
) -> Html {
    let query = use_state(String::new);
    let set_query = query.setter();
    use_effect_with(path.clone(), move |_| set_query.set(String::new()));

    let help = match (query.trim(), cursor, path) {
        ("", Some(cursor), _) => Help::ExplainAt(*cursor),
        ("", None, Some(path)) => Help::Explain(path.clone()),
        (query, ..) => Help::Search {
            query: query.to_owned(),
            near: path.clone(),
        },
    };
    let inquiry = use_answer(
        subject,
        Some(Task::Assist(help)),
        if query.is_empty() && cursor.is_none() {
            0
        } else {
            TYPING_PAUSE_MS
        },
    );

    let (set_query, on_explain) = (query.setter(), on_explain.clone());
    let on_search = Callback::from(move |query| set_query.set(query));
    let clear = on_search.clone();
    let go = Callback::from(move |path| {
        clear.emit(String::new());
        on_explain.emit(Some(path));
    });
    let content = match inquiry.answer.as_deref() {
        Some(Answer::Explained(explanation)) => explained(explanation, &go, &on_search),
        Some(Answer::Hits(hits)) if hits.is_empty() => {
            html! { <p class="muted">{ "No field or kind has that name." }</p> }
        }
        Some(Answer::Hits(hits)) => places(hits, &go),
        Some(Answer::Misplaced(why, hits)) => html! {
            <>
                <p>{ prose(why) }{ " These exist:" }</p>
                { places(hits, &go) }
            </>
        },
        Some(Answer::Refused(why)) => html! { <p class="muted">{ prose(why) }</p> },
        _ => waiting(&inquiry),
    };
    let oninput = on_search.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    html! {
        <>
            <label class="field">
                <span>{ "Where may a field go? Search for it, or for a kind" }</span>
                <input type="search" spellcheck="false" autocapitalize="off" value={(*query).clone()} {oninput} />
            </label>
            <div class="explanation" aria-busy={inquiry.is_pending.to_string()}>{ content }</div>
        </>
    }
}

fn explained(explanation: &Explanation, go: &Callback<String>, on_search: &Callback<String>) -> Html {
    let Explanation {
        api_version,
        path,
        field,
        type_description,
        fields,
    } = explanation;
    let ends = path
        .match_indices('.')
        .map(|(dot, _)| dot)
        .filter(|&dot| dot >= kind_of(path).len());
    let ancestor = |end: usize| {
        let ancestor = path[..end].to_owned();
        let label = ancestor.rsplit(['.', ' ']).next().unwrap_or_default().to_owned();
        html! { <li><button onclick={go.reform(move |_| ancestor.clone())}>{ label }</button></li> }
    };
    let (name, is_kind) = (field.name.clone(), kind_of(path) == path);
    let about_type = type_description
        .iter()
        .filter(|&text| Some(text) != field.description.as_ref());
    html! {
        <>
            <ol class="trail" aria-label="Parents"><li>{ api_version }</li>{ for ends.map(ancestor) }</ol>
            <h3>{ &field.name }{ " " }{ traits(field) }</h3>
            if !field.values.is_empty() {
                <p>{ "One of" } for value in &field.values { { " " }<code>{ value }</code> }</p>
            }
            for text in field.description.iter().chain(about_type) {
                <p class="description">{ text }</p>
            }
            if !is_kind { { button("Where may this field go?", on_search.reform(move |_| name.clone())) } }
            <ul class="fields" aria-label="Fields">
                for child in fields { { row(&child.name, format!("{path}.{}", child.name), child, go) } }
            </ul>
        </>
    }
}

fn places(hits: &[Hit], go: &Callback<String>) -> Html {
    html! { <ul class="fields">for Hit { path, field } in hits { { row(path, path.clone(), field, go) } }</ul> }
}

fn row(label: &str, path: String, field: &Summary, go: &Callback<String>) -> Html {
    html! {
        <li>
            <button onclick={go.reform(move |_| path.clone())}>
                <span><span class="name">{ label }</span>{ " " }{ traits(field) }</span>
                if let Some(description) = &field.description { <span class="gist">{ description }</span> }
            </button>
        </li>
    }
}

fn traits(field: &Summary) -> Html {
    html! { <span class="muted">{ &field.type_name }{ if field.required { ", required" } else { "" } }</span> }
}
