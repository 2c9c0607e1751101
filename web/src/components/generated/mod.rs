//! The output pane of the CRD mode: what is generated from the Go files or samples.

mod crd;
mod options;
mod project;
mod rbac;
mod resource;

use std::cell::RefCell;
use std::rc::Rc;

use manifix_protocol::{FileContext, GeneratedOutput, InputType, Options, Query, QueryResult};
use yew::prelude::*;

use self::project::Project;
use self::resource::{LastSample, Resource};
use super::code_view::CodeView;
use super::controls::{CopyButton, Icon, TabList, icon_button};
use super::prose::prose;
use super::waiting::waiting;
use crate::checker::{QueryTarget, use_query};
use crate::editor::Syntax;
use crate::session::TYPING_PAUSE_MS;
use crate::transfer::save;
use crate::{Editor, WorkerClient};

#[derive(PartialEq, Properties)]
pub struct GeneratedProps {
    /// The Go file or sample that `context` is about.
    pub editor: Rc<Editor>,
    /// Its revision. The output is generated again when this changes.
    pub revision: u32,
    pub checker: WorkerClient,
    pub context: Rc<FileContext>,
    /// A custom resource to check against the CRD. Until the user edits it, it is a sample that follows the CRD.
    pub resource: Rc<Editor>,
    pub on_options: Callback<Options>,
    /// Called when `resource` is edited.
    #[prop_or_default]
    pub on_edit: Callback<()>,
}

#[derive(Clone, Copy, PartialEq)]
enum View {
    Crd,
    Resource,
    Rbac,
    Project,
}

/// In the order of [`View`]. Samples have only the first two.
const VIEWS: [(View, &str); 4] = [
    (View::Crd, "CRD"),
    (View::Resource, "Try a resource"),
    (View::Rbac, "RBAC"),
    (View::Project, "Project"),
];

#[component]
pub fn Generated(props: &GeneratedProps) -> Html {
    let GeneratedProps {
        editor,
        revision,
        checker,
        context,
        resource,
        on_options,
        on_edit,
    } = props;
    let target = QueryTarget {
        checker: checker.clone(),
        editor: editor.clone(),
        revision: *revision,
        context: context.clone(),
    };
    let request = use_query(&target, Some(Query::Generate), TYPING_PAUSE_MS);
    let latest = request.result.as_deref().and_then(as_output);

    // Typing often breaks the source for a moment. The last usable output then stays up, so that it does not flicker.
    let last_usable = use_memo(editor.clone(), |_| RefCell::new(None));
    if !latest.is_some_and(is_emptied_by_errors) {
        last_usable.replace(request.result.clone());
    }
    let shown = last_usable.borrow().clone().or(request.result.clone());
    let output = shown.as_deref().and_then(as_output);
    let is_stale = output != latest;

    // These two are kept here so that they outlive their views. The user may leave a view to change an option.
    let last_sample = use_memo(resource.clone(), |_| LastSample::default());
    let wants_markers_only = use_state(|| false);

    let views = match context.input_type {
        InputType::Go => &VIEWS[..],
        InputType::Manifest | InputType::Sample | InputType::Markdown => &VIEWS[..2],
    };
    let chosen = use_state(|| None::<usize>);
    let wanted = chosen.unwrap_or(default_view(output) as usize);
    let index = if wanted < views.len() { wanted } else { 0 };
    let (view, title) = views[index];

    let file = output.and_then(|output| shown_file(output, view, *wants_markers_only));
    let content = match (output, view, output.and_then(|output| output.crd.as_ref())) {
        (None, ..) => waiting(&request),
        (Some(output), View::Rbac, _) if output.rbac.is_empty() => {
            empty_state("No role yet. It is made from `+kubebuilder:rbac` markers, in any Go tab.")
        }
        (Some(output), View::Rbac, _) => rbac::header(output, &wants_markers_only),
        (Some(output), _, None) if !output.files_with_errors.is_empty() => empty_state(&format!(
            "No CRD yet. It follows once the errors in {} are mended.",
            output.files_with_errors.join(", ")
        )),
        (Some(_), _, None) => empty_state(
            "No CRD yet. Paste the Go types of a kind (its `Spec` struct alone will do), or a sample resource in YAML.",
        ),
        (Some(output), View::Crd, Some(crd)) => crd::header(crd, &output.assumptions, context, on_options),
        (Some(_), View::Resource, Some(crd)) => html! {
            <Resource source={target.clone()} crd={crd.clone()} editor={resource} {last_sample} {on_edit} />
        },
        (Some(_), View::Project, Some(_)) => html! { <Project source={target.clone()} {on_options} /> },
    };
    // Without a CRD, the other views name the files with errors in place of their content.
    let has_content = view == View::Rbac || output.is_some_and(|output| output.crd.is_some());
    let latest_with_content = if has_content { latest } else { None };
    html! {
        <section class="pane generated" aria-label="Generated" aria-busy={request.is_pending.to_string()}>
            <div class="bar">
                <TabList
                    label="Outputs"
                    class="tabs"
                    tabs={views.iter().map(|&(_, title)| AttrValue::Static(title)).collect::<Vec<_>>()}
                    chosen={index}
                    on_choose={move |index| chosen.set(Some(index))}
                />
                if let Some(file) = &file { { copy_and_download(view, file) } }
            </div>
            if let Some(output) = latest_with_content { { errors_caveat(view, &output.files_with_errors, is_stale) } }
            { content }
            if let Some(ShownFile { text, .. }) = file { <CodeView label={title} language={Syntax::Yaml} {text} /> }
        </section>
    }
}

fn as_output(result: &QueryResult) -> Option<&GeneratedOutput> {
    if let QueryResult::Generated(output) = result {
        Some(output)
    } else {
        None
    }
}

fn is_emptied_by_errors(output: &GeneratedOutput) -> bool {
    !output.files_with_errors.is_empty() && output.crd.is_none() && output.rbac.is_empty()
}

/// The view that is shown until the user chooses one.
fn default_view(output: Option<&GeneratedOutput>) -> View {
    let has_only_rbac = output.is_some_and(|output| output.crd.is_none() && !output.rbac.is_empty());
    if has_only_rbac { View::Rbac } else { View::Crd }
}

/// The generated file that fills a view.
struct ShownFile {
    name: AttrValue,
    text: AttrValue,
}

fn shown_file(output: &GeneratedOutput, view: View, wants_markers_only: bool) -> Option<ShownFile> {
    let (name, text) = match view {
        View::Crd => {
            let file = &output.crd.as_ref()?.file;
            (file.name.as_str(), &file.text)
        }
        View::Rbac if wants_markers_only && !output.marked_rbac.is_empty() => ("role.yaml", &output.marked_rbac),
        View::Rbac if !output.rbac.is_empty() => ("role.yaml", &output.rbac),
        View::Rbac | View::Resource | View::Project => return None,
    };
    Some(ShownFile {
        name: name.to_owned().into(),
        text: text.clone().into(),
    })
}

fn copy_and_download(view: View, file: &ShownFile) -> Html {
    let (copy, download) = if view == View::Crd {
        ("Copy CRD", "Download CRD")
    } else {
        ("Copy RBAC", "Download RBAC")
    };
    let text = file.text.clone();
    let text_to_copy = Callback::from(move |()| text.to_string());
    let name = file.name.clone();
    let text = file.text.clone();
    let on_download = Callback::from(move |_| save(&name, &text));
    html! {
        <div class="tools">
            <CopyButton label={copy} text={text_to_copy} />
            { icon_button(Icon::DOWNLOAD, download, Some(on_download)) }
        </div>
    }
}

/// Warns that errors affect the view. `is_stale` says that it shows the output of an earlier text.
fn errors_caveat(view: View, files_with_errors: &[String], is_stale: bool) -> Html {
    let state = match (view, is_stale) {
        (View::Resource, true) => "This is checked against an earlier CRD",
        (View::Resource, false) => "This is checked against an incomplete CRD",
        (View::Crd | View::Rbac, true) => "This is not up to date",
        _ => "This is incomplete",
    };
    let message = format!(
        "{state} until the errors in {} are mended.",
        files_with_errors.join(", ")
    );
    html! {
        if !files_with_errors.is_empty() {
            <p class="caveat error">{ message }</p>
        }
    }
}

fn empty_state(message: &str) -> Html {
    html! { <p class="waiting">{ prose(message) }</p> }
}
