use std::rc::Rc;

use web_sys::{Element, HtmlDialogElement};
use yew::prelude::*;

use super::counted;
use super::results::fix_titles;
use crate::Editor;
use crate::editor::DiffView;
use crate::state::Proposal;

#[derive(PartialEq, Properties)]
pub(super) struct GuessDialogProps {
    pub(super) editor: Rc<Editor>,
    pub(super) proposal: Rc<Proposal>,
    pub(super) on_accept: Callback<Rc<Proposal>>,
    pub(super) on_refuse: Callback<()>,
}

/// The best guess as a diff, to accept or refuse.
#[component]
pub(super) fn GuessDialog(GuessDialogProps { editor, proposal, on_accept, on_refuse }: &GuessDialogProps) -> Html {
    let (dialog, diff) = (use_node_ref(), use_node_ref());
    use_effect_with(
        (dialog.clone(), diff.clone(), editor.clone(), proposal.clone()),
        |(dialog, diff, editor, proposal)| {
            dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal());
            let view =
                diff.cast::<Element>().map(|parent| DiffView::new(&parent, &editor.text(), &proposal.repair.text));
            move || drop(view)
        },
    );
    // Either button closes the dialog first: the browser then hands the focus back, and the editor can take it.
    let onclose = {
        let (proposal, on_accept, on_refuse) = (proposal.clone(), on_accept.clone(), on_refuse.clone());
        move |event: Event| match event.target_unchecked_into::<HtmlDialogElement>().return_value().as_str() {
            "accept" => on_accept.emit(proposal.clone()),
            _ => on_refuse.emit(()),
        }
    };
    let outlook = match proposal.repair.errors_left {
        0 => "It leaves no errors".to_owned(),
        errors => format!("It leaves {}", counted(errors, "error", "errors")),
    };
    html! {
        <dialog ref={dialog} class="guess" aria-labelledby="guess-title" {onclose}>
            <header>
                <h2 id="guess-title">{ "Best guess" }</h2>
                <p>{ outlook }{ ", but only you know whether it is what you meant." }</p>
                { fix_titles(&proposal.repair.applied) }
            </header>
            <div ref={diff} class="diff"></div>
            <form method="dialog">
                <button class="button" value="refuse" autofocus=true>{ "Keep my text" }</button>
                <button class="button primary" value="accept">{ "Accept" }</button>
            </form>
        </dialog>
    }
}
