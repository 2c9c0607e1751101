//! The frame of every dialog: its title, its buttons and its focus.

use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlElement};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub(crate) struct DialogProps {
    pub(crate) title: AttrValue,
    #[prop_or_default]
    pub(crate) class: &'static str,
    /// The label of the button that does what Escape does.
    #[prop_or("Close")]
    pub(crate) dismiss: &'static str,
    /// The labels of further buttons, the main one last.
    #[prop_or_default]
    pub(crate) buttons: Vec<&'static str>,
    /// Gets an index into `buttons`, or `None` on dismissal. The browser has restored the focus by then.
    pub(crate) on_close: Callback<Option<usize>>,
    /// A selector for the element that takes the focus. If it matches nothing, the dismiss button does.
    #[prop_or(".dismiss")]
    pub(crate) focus: &'static str,
    pub(crate) children: Html,
}

/// A modal dialog, open for as long as it is mounted.
#[component]
pub(crate) fn Dialog(props: &DialogProps) -> Html {
    let DialogProps {
        title,
        class,
        dismiss,
        buttons,
        on_close,
        focus,
        children,
    } = props;
    let node = use_node_ref();
    use_effect_with((node.clone(), *focus), |(node, focus)| {
        let Some(dialog) = node.cast::<HtmlDialogElement>() else {
            return;
        };
        dialog.show_modal().ok();
        let find = |selector: &str| dialog.query_selector(selector).ok().flatten();
        if let Some(element) = find(focus).or_else(|| find(".dismiss")) {
            element.unchecked_into::<HtmlElement>().focus().ok();
        }
    });
    let onclose = on_close.reform(|event: Event| {
        // The return value is the `value` of the button that was pressed.
        let dialog: HtmlDialogElement = event.target_unchecked_into();
        dialog.return_value().parse().ok()
    });
    let on_dismiss = {
        let node = node.clone();
        move |_| {
            if let Some(dialog) = node.cast::<HtmlDialogElement>() {
                dialog.close();
            }
        }
    };
    html! {
        <dialog ref={node} class={*class} aria-label={title} {onclose}>
            <form method="dialog">
                <h2>{ title }</h2>
                <div class="content">{ children.clone() }</div>
                <div class="answers">
                    // The main button comes first, because Enter in a field presses the first button of the form.
                    for (index, label) in buttons.iter().enumerate().rev() {
                        <button class={classes!("button", (index + 1 == buttons.len()).then_some("primary"))}
                            value={index.to_string()} formnovalidate={index + 1 < buttons.len()}
                        >{ *label }</button>
                    }
                    <button type="button" class="button dismiss" onclick={on_dismiss}>{ *dismiss }</button>
                </div>
            </form>
        </dialog>
    }
}
