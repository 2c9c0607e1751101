//! The dialog that asks for the name of a file.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::dialog::Dialog;

#[derive(PartialEq, Properties)]
pub(crate) struct NameDialogProps {
    pub(crate) title: &'static str,
    /// A sentence under the field.
    pub(crate) hint: &'static str,
    /// What the field starts with.
    pub(crate) name: AttrValue,
    pub(crate) on_name: Callback<String>,
    pub(crate) on_close: Callback<Option<usize>>,
}

#[component]
pub(crate) fn NameDialog(props: &NameDialogProps) -> Html {
    let NameDialogProps {
        title,
        hint,
        name,
        on_name,
        on_close,
    } = props;
    let input = use_node_ref();
    let last_name = use_mut_ref(AttrValue::default);
    use_effect_with((input.clone(), name.clone()), move |(input, name)| {
        // The file may get another name meanwhile, which must not replace one that the user has typed.
        let untouched = last_name.replace(name.clone());
        if let Some(input) = input.cast::<HtmlInputElement>()
            && untouched == input.value()
        {
            input.set_value(name);
            input.select();
        }
    });
    let on_close = on_close.reform({
        let input = input.clone();
        let on_name = on_name.clone();
        move |pressed: Option<usize>| {
            if pressed.is_some()
                && let Some(input) = input.cast::<HtmlInputElement>()
            {
                on_name.emit(input.value());
            }
            pressed
        }
    });
    html! {
        <Dialog title={*title} dismiss="Cancel" buttons={vec!["Save"]} focus="input" {on_close}>
            <label class="field">
                <span>{ "File name" }</span>
                <input ref={input} required=true maxlength="200" spellcheck="false" autocapitalize="off" />
            </label>
            <p class="muted">{ *hint }</p>
        </Dialog>
    }
}
