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
    pub(crate) answers: Vec<&'static str>,
    /// Gets the index of the answer, if one was given. The browser has by then handed the focus back.
    pub(crate) on_close: Callback<Option<usize>>,
    /// Selects what takes the focus. By default, and if it finds nothing, the button that changes nothing does.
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
        answers,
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
        if let Some(first) = [*focus, ".dismiss"]
            .iter()
            .find_map(|wanted| dialog.query_selector(wanted).ok()?)
        {
            first.unchecked_into::<HtmlElement>().focus().ok();
        }
    });
    let onclose = on_close.reform(|event: Event| {
        event
            .target_unchecked_into::<HtmlDialogElement>()
            .return_value()
            .parse()
            .ok()
    });
    let closing = node.clone();
    let on_dismiss = move |_| {
        closing
            .cast::<HtmlDialogElement>()
            .iter()
            .for_each(HtmlDialogElement::close)
    };
    html! {
        <dialog ref={node} class={*class} aria-label={title} {onclose}>
            <form method="dialog">
                <h2>{ title }</h2>
                <div class="content">{ children.clone() }</div>
                <div class="answers">
                    // From the right, because Enter in a field presses the first button of the form.
                    for (index, answer) in answers.iter().enumerate().rev() {
                        <button class={classes!("button", (index + 1 == answers.len()).then_some("primary"))}
                            value={index.to_string()} formnovalidate={index + 1 < answers.len()}
                        >{ *answer }</button>
                    }
                    <button type="button" class="button dismiss" onclick={on_dismiss}>{ *dismiss }</button>
                </div>
            </form>
        </dialog>
    }
}
