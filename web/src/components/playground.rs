use std::rc::Rc;

use manifix_schema::Version;
use yew::prelude::*;

use super::EditorPane;
use super::guess_dialog::GuessDialog;
use super::picker::Picker;
use super::results::Results;
use crate::EXAMPLES;
use crate::session::{Session, use_session};
use crate::state::{Action, Origin};

#[derive(PartialEq, Properties)]
pub struct PlaygroundProps {
    /// The URL of the folder that holds the worker and `packs/`, with its last slash.
    pub assets: AttrValue,
}

#[component]
pub fn Playground(PlaygroundProps { assets }: &PlaygroundProps) -> Html {
    let (session, state) = use_session(assets.clone());
    let editor = &session.editor;
    let on_edit = use_handler(&session, |session, edits| session.dispatch(Action::Edited(edits)));
    let on_choice = use_handler(&session, Session::choose);
    let on_example = use_handler(&session, Session::load_example);
    let on_accept = use_handler(&session, Session::accept);
    let on_refuse = use_handler(&session, |session, ()| session.dispatch(Action::ProposalRefused));
    let on_undo = use_handler(&session, |session, _: MouseEvent| session.undo());
    let on_version =
        use_handler(&session, |session, index: usize| session.dispatch(Action::VersionChosen(versions()[index])));
    let on_task = use_handler(&session, |session, (revision, task)| session.request(revision, task));

    let revision = state.revision;
    let example = if let Origin::Example(index) = state.origin { Some(index) } else { None };
    html! {
        <>
            <section class="workbench" aria-label="Editor">
                <div class="toolbar">
                    <Picker
                        label="Example"
                        options={EXAMPLES.iter().map(|example| example.title.to_owned()).collect::<Vec<_>>()}
                        chosen={example}
                        on_choose={on_example}
                    />
                    <Picker
                        label="Kubernetes"
                        options={versions().iter().map(Version::to_string).collect::<Vec<_>>()}
                        chosen={versions().iter().position(|&version| version == revision.version)}
                        on_choose={on_version}
                    />
                    <button class="button undo" disabled={!editor.can_undo()} onclick={on_undo}>{ "Undo" }</button>
                </div>
                <EditorPane editor={editor.clone()} report={state.report()} {on_edit} on_choice={&on_choice} />
                <p id="editor-keys">
                    <kbd>{ "Tab" }</kbd>{ " indents. " }
                    <kbd>{ "Esc" }</kbd>{ " then " }<kbd>{ "Tab" }</kbd>{ " leaves the editor." }
                </p>
            </section>
            <Results state={state.clone()} on_task={on_task.reform(move |task| (revision, task))} {on_choice} />
            if let Some(proposal) = state.proposal.clone().filter(|proposal| proposal.needs_review) {
                <GuessDialog editor={editor.clone()} {proposal} {on_accept} {on_refuse} />
            }
        </>
    }
}

/// A callback that stays the same from one render to the next, so that children are left alone.
#[hook]
fn use_handler<Input>(session: &Rc<Session>, handle: fn(&Session, Input)) -> Callback<Input>
where
    Input: 'static,
{
    let session = session.clone();
    use_callback((), move |input, ()| handle(&session, input))
}

/// Newest first.
fn versions() -> Vec<Version> {
    Version::all().rev().collect()
}
