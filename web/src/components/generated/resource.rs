use std::cell::RefCell;
use std::rc::Rc;

use manifix_protocol::{Answer, Crd, Role, Setting, Task};
use yew::prelude::*;

use crate::Editor;
use crate::checker::{Subject, use_answer};
use crate::components::Workbench;
use crate::components::controls::button;
use crate::components::prose::prose;
use crate::session::TYPING_PAUSE_MS;

/// The latest sample. A resource with just this text holds none of the user's work, so the next may replace it.
pub(super) type LastSample = RefCell<Option<String>>;

#[derive(PartialEq, Properties)]
pub(super) struct ResourceProps {
    /// What the CRD is made from.
    pub(super) source: Subject,
    pub(super) crd: Crd,
    pub(super) editor: Rc<Editor>,
    pub(super) last_sample: Rc<LastSample>,
    pub(super) on_edit: Callback<()>,
}

/// A custom resource, checked against the generated CRD as either is typed.
#[component]
pub(super) fn Resource(
    ResourceProps {
        source,
        crd,
        editor,
        last_sample,
        on_edit,
    }: &ResourceProps,
) -> Html {
    let setting = use_memo((source.setting.version, crd.file.clone()), |(version, crd)| Setting {
        others: vec![crd.clone()],
        ..Setting::new(*version, Role::Manifest)
    });
    // The note on the kind follows the text, which is the editor's and no state of this component.
    let render = use_force_update();
    let on_edit = use_callback(on_edit.clone(), move |(), on_edit| {
        render.force_update();
        on_edit.emit(());
    });

    let inquiry = use_answer(source, Some(Task::Sample), TYPING_PAUSE_MS);
    let sample = match inquiry.answer.as_deref() {
        Some(Answer::Sample(sample)) => Some(sample.clone()),
        _ => None,
    };
    use_effect_with((sample, editor.clone()), {
        let last_sample = last_sample.clone();
        move |(sample, editor)| {
            if let Some(sample) = sample {
                follow(editor, &last_sample, sample);
            }
        }
    });
    let on_new_sample = Callback::from({
        let (editor, last_sample) = (editor.clone(), last_sample.clone());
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
        Some((api_version, kind)) if is_users_own && !names_kind_of(&text, crd) => {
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
                {setting}
                {on_edit}
            />
        </>
    }
}

/// Puts `sample` in the editor, unless that would replace what the user wrote.
fn follow(editor: &Editor, last_sample: &LastSample, sample: &str) {
    let text = editor.text();
    let previous = last_sample.replace(Some(sample.to_owned()));
    let is_untouched = previous.is_some_and(|previous| previous == text) || (editor.edits() == 0 && editor.is_blank());
    if is_untouched && text != sample {
        editor.load(sample);
    }
}

/// Whether the text, outside its comments, has both the `apiVersion` and the `kind` of something that `crd` defines.
fn names_kind_of(text: &str, crd: &Crd) -> bool {
    let code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words = code.flat_map(|line| line.split(|c: char| c.is_whitespace() || "{},:\"'".contains(c)));
    let has = |wanted: &str| words.clone().any(|word| word == wanted);
    crd.defines
        .iter()
        .any(|(api_version, kind)| has(api_version) && has(kind))
}
