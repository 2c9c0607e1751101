//! The other half of the CRD mode: what is made from the Go files or samples.

mod crd;
mod options;
mod project;
mod resource;
mod role;

use std::cell::RefCell;
use std::rc::Rc;

use manifix_protocol::{Answer, Options, Output, Role, Setting, Task};
use yew::prelude::*;

use self::project::Project;
use self::resource::{LastSample, Resource};
use super::code_view::CodeView;
use super::controls::{CopyButton, Icon, TabList, icon_button};
use super::prose::prose;
use super::waiting::waiting;
use crate::checker::{Subject, use_answer};
use crate::editor::Language;
use crate::session::TYPING_PAUSE_MS;
use crate::transfer::save;
use crate::{Checker, Editor};

#[derive(PartialEq, Properties)]
pub struct GeneratedProps {
    /// The Go file or sample that `setting` is about.
    pub editor: Rc<Editor>,
    /// Its number of edits. The output follows when this changes.
    pub edits: u32,
    pub checker: Checker,
    pub setting: Rc<Setting>,
    /// A custom resource to check against the CRD. Until the user edits it, it is a sample that follows the CRD.
    pub resource: Rc<Editor>,
    pub on_options: Callback<Options>,
    /// When `resource` changes.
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

/// Samples have only the first two.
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
        edits,
        checker,
        setting,
        resource,
        on_options,
        on_edit,
    } = props;
    let subject = Subject {
        checker: checker.clone(),
        editor: editor.clone(),
        edits: *edits,
        setting: setting.clone(),
    };
    let inquiry = use_answer(&subject, Some(Task::Generate), TYPING_PAUSE_MS);
    let latest = inquiry.answer.as_deref().and_then(as_output);
    // Half a keystroke breaks the source, and the output must not vanish each time.
    let kept = use_memo(editor.clone(), |_| RefCell::new(None));
    if latest.is_none_or(|it| it.faulty.is_empty() || it.crd.is_some() || !it.rbac.is_empty()) {
        kept.replace(inquiry.answer.clone());
    }
    let shown = kept.borrow().clone().or(inquiry.answer.clone());
    let output = shown.as_deref().and_then(as_output);
    let is_stale = output != latest;
    // These outlive their views, because a kind is renamed in another one.
    let last_sample = use_memo(resource.clone(), |_| LastSample::default());
    let wants_markers_only = use_state(|| false);

    let views = if setting.role == Role::Go {
        &VIEWS[..]
    } else {
        &VIEWS[..2]
    };
    let chosen = use_state(|| None::<usize>);
    let is_only_rbac = output.is_some_and(|output| output.crd.is_none() && !output.rbac.is_empty());
    let index = Some(chosen.unwrap_or(if is_only_rbac { 2 } else { 0 }))
        .filter(|&it| it < views.len())
        .unwrap_or(0);
    let (view, title) = views[index];

    let file = output.and_then(|output| match view {
        View::Crd => output.crd.as_ref().map(|crd| (crd.file.name.as_str(), &crd.file.text)),
        View::Rbac if *wants_markers_only && !output.marked_rbac.is_empty() => Some(("role.yaml", &output.marked_rbac)),
        View::Rbac => (!output.rbac.is_empty()).then_some(("role.yaml", &output.rbac)),
        View::Resource | View::Project => None,
    });
    let file = file.map(|(name, text)| (AttrValue::from(name.to_owned()), AttrValue::from(text.clone())));
    let content = match (output, view, output.and_then(|output| output.crd.as_ref())) {
        (None, ..) => waiting(&inquiry),
        (Some(output), View::Rbac, _) if output.rbac.is_empty() => {
            empty("No role yet. It is made from `+kubebuilder:rbac` markers, in any Go tab.")
        }
        (Some(output), View::Rbac, _) => role::about(output, &wants_markers_only),
        (Some(output), _, None) if !output.faulty.is_empty() => empty(&format!(
            "No CRD yet. It follows once the errors in {} are mended.",
            output.faulty.join(", ")
        )),
        (Some(_), _, None) => empty(
            "No CRD yet. Paste the Go types of a kind (its `Spec` struct alone will do), or a sample resource in YAML.",
        ),
        (Some(output), View::Crd, Some(crd)) => crd::about(crd, &output.assumptions, setting, on_options),
        (Some(_), View::Resource, Some(crd)) => html! {
            <Resource source={subject.clone()} crd={crd.clone()} editor={resource} {last_sample} {on_edit} />
        },
        (Some(_), View::Project, Some(_)) => html! { <Project source={subject.clone()} {on_options} /> },
    };
    // Without a CRD, the other views name the faulty files in place of their content.
    let has_content = view == View::Rbac || output.is_some_and(|output| output.crd.is_some());
    html! {
        <section class="pane generated" aria-label="Generated" aria-busy={inquiry.is_pending.to_string()}>
            <div class="bar">
                <TabList
                    label="Outputs"
                    class="tabs"
                    tabs={views.iter().map(|&(_, title)| AttrValue::Static(title)).collect::<Vec<_>>()}
                    chosen={index}
                    on_choose={move |index| chosen.set(Some(index))}
                />
                if let Some((name, text)) = &file { { tools(view, name, text) } }
            </div>
            if let Some(output) = latest.filter(|_| has_content) { { caveat(view, &output.faulty, is_stale) } }
            { content }
            if let Some((_, text)) = file { <CodeView label={title} language={Language::Yaml} {text} /> }
        </section>
    }
}

fn as_output(answer: &Answer) -> Option<&Output> {
    if let Answer::Generated(output) = answer {
        Some(output)
    } else {
        None
    }
}

fn tools(view: View, name: &AttrValue, text: &AttrValue) -> Html {
    let (copy, download) = if view == View::Crd {
        ("Copy CRD", "Download CRD")
    } else {
        ("Copy RBAC", "Download RBAC")
    };
    let (name, copied, saved) = (name.clone(), text.clone(), text.clone());
    html! {
        <div class="tools">
            <CopyButton label={copy} text={Callback::from(move |()| copied.to_string())} />
            { icon_button(Icon::DOWNLOAD, download, Some((move |_| save(&name, &saved)).into())) }
        </div>
    }
}

/// `is_stale` says that the view shows what an earlier text gave.
fn caveat(view: View, faulty: &[String], is_stale: bool) -> Html {
    let state = match (view, is_stale) {
        (View::Resource, true) => "This is checked against an earlier CRD",
        (View::Resource, false) => "This is checked against an incomplete CRD",
        (View::Crd | View::Rbac, true) => "This is not up to date",
        _ => "This is incomplete",
    };
    html! {
        if !faulty.is_empty() {
            <p class="caveat error">{ format!("{state} until the errors in {} are mended.", faulty.join(", ")) }</p>
        }
    }
}

fn empty(message: &str) -> Html {
    html! { <p class="waiting">{ prose(message) }</p> }
}
