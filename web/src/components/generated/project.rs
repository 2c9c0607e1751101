use manifix_protocol::{Answer, File, Options, Scaffold, Task};
use yew::prelude::*;

use super::empty;
use super::options::{Form, checkbox};
use crate::checker::{Subject, use_answer};
use crate::components::code_view::CodeView;
use crate::components::controls::{CopyButton, Group, Picker};
use crate::components::counted;
use crate::components::prose::prose;
use crate::components::waiting::waiting;
use crate::editor::Language;
use crate::session::TYPING_PAUSE_MS;
use crate::transfer::save_zip;

#[derive(PartialEq, Properties)]
pub(super) struct ProjectProps {
    pub(super) source: Subject,
    pub(super) on_options: Callback<Options>,
}

/// An operator for the kind, to browse and to download.
#[component]
pub(super) fn Project(ProjectProps { source, on_options }: &ProjectProps) -> Html {
    let inquiry = use_answer(source, Some(Task::Scaffold), TYPING_PAUSE_MS);
    let (shown, zip_failed) = (use_state(|| None::<String>), use_state(|| false));
    let Scaffold {
        name,
        files,
        notes,
        ownable,
    } = match inquiry.answer.as_deref() {
        Some(Answer::Scaffold(scaffold)) => scaffold,
        Some(Answer::Refused(why)) => return empty(why),
        _ => return waiting(&inquiry),
    };
    let find = |wanted: &str| files.iter().position(|file| file.name.ends_with(wanted));
    let index = files
        .iter()
        .position(|file| Some(&file.name) == shown.as_ref())
        .or(find("_controller.go"))
        .unwrap_or(0);
    let File { name: path, text } = &files[index];
    let paths: Vec<_> = files.iter().map(|file| file.name.clone()).collect();

    let form = Form {
        options: &source.setting.options,
        on_options,
    };
    let owned = |kind: &String| {
        let toggled = kind.clone();
        let on_toggle = form.changing(move |options, on: bool| {
            options.owns.retain(|kind| *kind != toggled);
            options.owns.extend(on.then(|| toggled.clone()));
        });
        checkbox(kind, form.options.owns.contains(kind), on_toggle)
    };
    let owns = if form.options.owns.is_empty() {
        "nothing yet".into()
    } else {
        form.options.owns.join(", ")
    };
    let (answer, set_failed) = (inquiry.answer.clone(), zip_failed.setter());
    let onclick = move |_| {
        let (answer, set_failed) = (answer.clone(), set_failed.clone());
        yew::platform::spawn_local(async move {
            if let Some(Answer::Scaffold(scaffold)) = answer.as_deref() {
                set_failed.set(!save_zip(&scaffold.name, &scaffold.files).await);
            }
        });
    };
    let copied = text.clone();
    html! {
        <>
            <div class="about">
                <div class="note">
                    <p>{ format!("{name}: {} in kubebuilder's layout.", counted(files.len(), "file", "files")) }</p>
                    <button class="button primary" disabled={inquiry.is_pending} {onclick}>{ "Download zip" }</button>
                </div>
                if *zip_failed { <p class="caveat error" role="alert">{ "The zip writer could not be downloaded." }</p> }
                for note in notes { <p role="note">{ prose(note) }</p> }
                <details>
                    <summary>{ format!("It creates and owns: {owns}") }</summary>
                    <div class="checks">{ for ownable.iter().map(owned) }</div>
                </details>
                <div class="note">
                    <Picker
                        label="File"
                        groups={vec![Group("", paths.clone())]}
                        chosen={index}
                        on_choose={move |index: usize| shown.set(Some(paths[index].clone()))}
                    />
                    <CopyButton label="Copy file" text={Callback::from(move |()| copied.clone())} />
                </div>
            </div>
            <CodeView label={path.clone()} language={Language::of_file(path)} text={text.clone()} />
        </>
    }
}
