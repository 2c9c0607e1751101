//! The view of the scaffolded operator.

use manifix_protocol::{File, Options, Query, QueryResult, Scaffold};
use yew::prelude::*;

use super::empty_state;
use super::options::{Form, checkbox};
use crate::checker::{QueryTarget, use_query};
use crate::components::code_view::CodeView;
use crate::components::controls::{CopyButton, OptionGroup, Picker};
use crate::components::counted;
use crate::components::prose::prose;
use crate::components::waiting::waiting;
use crate::editor::Syntax;
use crate::session::TYPING_PAUSE_MS;
use crate::transfer::save_zip;

#[derive(PartialEq, Properties)]
pub(super) struct ProjectProps {
    pub(super) source: QueryTarget,
    pub(super) on_options: Callback<Options>,
}

/// An operator for the kind, to browse and to download.
#[component]
pub(super) fn Project(ProjectProps { source, on_options }: &ProjectProps) -> Html {
    let request = use_query(source, Some(Query::Scaffold), TYPING_PAUSE_MS);
    let chosen_path = use_state(|| None::<String>);
    let zip_failed = use_state(|| false);
    let Scaffold {
        name,
        files,
        notes,
        ownable,
    } = match request.result.as_deref() {
        Some(QueryResult::Scaffold(scaffold)) => scaffold,
        Some(QueryResult::Refused(reason)) => return empty_state(reason),
        _ => return waiting(&request),
    };
    let chosen = files.iter().position(|file| Some(&file.name) == chosen_path.as_ref());
    let controller = files.iter().position(|file| file.name.ends_with("_controller.go"));
    let index = chosen.or(controller).unwrap_or(0);
    let File { name: path, text } = &files[index];
    let paths: Vec<_> = files.iter().map(|file| file.name.clone()).collect();

    let form = Form {
        options: &source.context.options,
        on_options,
    };
    let owns_checkbox = |kind: &String| {
        let toggled = kind.clone();
        let on_toggle = form.changing(move |options, on: bool| {
            options.owns.retain(|kind| *kind != toggled);
            if on {
                options.owns.push(toggled.clone());
            }
        });
        checkbox(kind, form.options.owns.contains(kind), on_toggle)
    };
    let owns = if form.options.owns.is_empty() {
        "nothing yet".into()
    } else {
        form.options.owns.join(", ")
    };
    let result = request.result.clone();
    let set_failed = zip_failed.setter();
    let onclick = move |_| {
        let result = result.clone();
        let set_failed = set_failed.clone();
        yew::platform::spawn_local(async move {
            if let Some(QueryResult::Scaffold(scaffold)) = result.as_deref() {
                let was_saved = save_zip(&scaffold.name, &scaffold.files).await;
                set_failed.set(!was_saved);
            }
        });
    };
    let text_to_copy = text.clone();
    html! {
        <>
            <div class="about">
                <div class="note">
                    <p>{ format!("{name}: {} in kubebuilder's layout.", counted(files.len(), "file", "files")) }</p>
                    <button class="button primary" disabled={request.is_pending} {onclick}>{ "Download zip" }</button>
                </div>
                if *zip_failed { <p class="caveat error" role="alert">{ "The zip writer could not be downloaded." }</p> }
                for note in notes { <p role="note">{ prose(note) }</p> }
                <details>
                    <summary>{ format!("It creates and owns: {owns}") }</summary>
                    <div class="checks">{ for ownable.iter().map(owns_checkbox) }</div>
                </details>
                <div class="note">
                    <Picker
                        label="File"
                        groups={vec![OptionGroup::without_heading(paths.clone())]}
                        chosen={index}
                        on_choose={move |index: usize| chosen_path.set(Some(paths[index].clone()))}
                    />
                    <CopyButton label="Copy file" text={Callback::from(move |()| text_to_copy.clone())} />
                </div>
            </div>
            <CodeView label={path.clone()} language={Syntax::of_file(path)} text={text.clone()} />
        </>
    }
}
