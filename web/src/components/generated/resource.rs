//! The view "Try a resource".

use std::cell::RefCell;
use std::rc::Rc;

use manifix_protocol::{Crd, FileContext, InputType, Query, QueryResult};
use yew::prelude::*;

use crate::Editor;
use crate::checker::{QueryTarget, use_query};
use crate::components::Workbench;
use crate::components::controls::button;
use crate::components::prose::prose;
use crate::session::TYPING_PAUSE_MS;

/// The latest sample. A resource with exactly this text holds none of the user's work, so the next sample may replace it.
pub(super) type LastSample = RefCell<Option<String>>;

#[derive(PartialEq, Properties)]
pub(super) struct ResourceProps {
    /// What the CRD is made from.
    pub(super) source: QueryTarget,
    pub(super) crd: Crd,
    pub(super) editor: Rc<Editor>,
    pub(super) last_sample: Rc<LastSample>,
    pub(super) on_edit: Callback<()>,
}

/// A custom resource, checked against the generated CRD as either is typed.
#[component]
pub(super) fn Resource(props: &ResourceProps) -> Html {
    let ResourceProps {
        source,
        crd,
        editor,
        last_sample,
        on_edit,
    } = props;
    let context = use_memo((source.context.version, crd.file.clone()), |(version, crd)| {
        FileContext {
            others: vec![crd.clone()],
            ..FileContext::new(*version, InputType::Manifest)
        }
    });
    // The note depends on the text, which is not Yew's state, so an edit has to force a render.
    let render = use_force_update();
    let on_edit = use_callback(on_edit.clone(), move |(), on_edit| {
        render.force_update();
        on_edit.emit(());
    });

    let request = use_query(source, Some(Query::Sample), TYPING_PAUSE_MS);
    let sample = match request.result.as_deref() {
        Some(QueryResult::Sample(sample)) => Some(sample.clone()),
        _ => None,
    };
    use_effect_with((sample, editor.clone()), {
        let last_sample = last_sample.clone();
        move |(sample, editor)| {
            if let Some(sample) = sample {
                update_sample(editor, &last_sample, sample);
            }
        }
    });
    let on_new_sample = Callback::from({
        let editor = editor.clone();
        let last_sample = last_sample.clone();
        move |_| {
            let sample = last_sample.borrow().clone();
            if let Some(sample) = sample {
                editor.load(&sample);
            }
        }
    });

    let text = editor.text();
    let is_users_own = !editor.is_blank() && last_sample.borrow().as_ref() != Some(&text);
    let note = match crd.defines.first() {
        Some((api_version, kind)) if is_users_own && !names_a_defined_kind(&text, crd) => {
            format!("Not checked against the CRD, which is for `kind: {kind}` in `apiVersion: {api_version}`.")
        }
        _ => "Checked against the CRD as you type.".into(),
    };
    html! {
        <>
            <div class="about note">
                <p>{ prose(&note) }</p>
                { button("New sample", on_new_sample) }
            </div>
            <Workbench
                key={Rc::as_ptr(editor) as usize}
                label="Custom resource"
                {editor}
                checker={source.checker.clone()}
                {context}
                {on_edit}
            />
        </>
    }
}

/// Puts `sample` in the editor, unless that would replace what the user wrote.
fn update_sample(editor: &Editor, last_sample: &LastSample, sample: &str) {
    let text = editor.text();
    let previous = last_sample.replace(Some(sample.to_owned()));
    let is_previous_sample = previous.is_some_and(|previous| previous == text);
    let is_untouched = is_previous_sample || (editor.revision() == 0 && editor.is_blank());
    if is_untouched && text != sample {
        editor.load(sample);
    }
}

/// Whether the text, outside its comments, has both the `apiVersion` and the `kind` of something that `crd` defines.
fn names_a_defined_kind(text: &str, crd: &Crd) -> bool {
    let code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words = code.flat_map(|line| line.split(|c: char| c.is_whitespace() || "{},:\"'".contains(c)));
    let has = |wanted: &str| words.clone().any(|word| word == wanted);
    crd.defines
        .iter()
        .any(|(api_version, kind)| has(api_version) && has(kind))
}
