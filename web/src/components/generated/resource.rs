use std::rc::Rc;

use manifix_protocol::{Answer, File, Role, Setting, Task};
use yew::prelude::*;

use crate::Editor;
use crate::checker::{Subject, use_answer};
use crate::components::Workbench;
use crate::components::controls::button;

#[derive(PartialEq, Properties)]
pub(super) struct ResourceProps {
    /// What the CRD is made from.
    pub(super) source: Subject,
    pub(super) crd: File,
    pub(super) editor: Rc<Editor>,
    pub(super) on_edit: Callback<()>,
}

/// A custom resource, checked against the generated CRD as either is typed.
#[component]
pub(super) fn Resource(ResourceProps { source, crd, editor, on_edit }: &ResourceProps) -> Html {
    let setting = use_memo((source.setting.version, crd.clone()), |(version, crd)| Setting {
        others: vec![crd.clone()],
        ..Setting::new(*version, Role::Manifest)
    });

    let wants_sample = use_state(|| editor.edits() == 0 && editor.is_blank());
    let inquiry = use_answer(source, wants_sample.then_some(Task::Sample), 0);
    let (filled, set_wanted) = (editor.clone(), wants_sample.setter());
    use_effect_with(*wants_sample && !inquiry.is_pending, move |&has_come| {
        if has_come {
            set_wanted.set(false);
            if let Some(Answer::Sample(sample)) = inquiry.answer.as_deref() {
                filled.load(sample);
            }
        }
    });
    html! {
        <>
            <div class="about note">
                <p>{ "Checked against the CRD as you type." }</p>
                { button("New sample", (move |_| wants_sample.set(true)).into()) }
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
