//! The dialogs of a workbench.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use manifix_protocol::{File, Query, QueryResult};
use yew::prelude::*;

use super::WorkbenchProps;
use super::code_view::CodeView;
use super::dialog::Dialog;
use super::problem_card::ProblemCard;
use super::prose::paragraphs;
use super::results::fix_titles;
use super::waiting::waiting;
use crate::Report;
use crate::checker::{QueryTarget, use_query};
use crate::editor::Syntax;
use crate::session::Session;
use crate::state::{Action, Modal, Proposal};

pub(super) fn modal(modal: &Modal, props: &WorkbenchProps, session: &Rc<Session>) -> Html {
    let on_close = Callback::from({
        let session = session.clone();
        move |_| session.dispatch(Action::Closed)
    });
    match modal {
        Modal::Review(proposal) => review(proposal, props, session),
        Modal::QuickFix(report, index) => quick_fix(report, *index, session, on_close),
        Modal::Rule(code) => html! {
            <RuleDialog code={code} target={session.target()} {on_close} />
        },
    }
}

/// The card of one problem, to choose a fix from.
fn quick_fix(report: &Rc<Report>, index: usize, session: &Rc<Session>, on_close: Callback<Option<usize>>) -> Html {
    let session = session.clone();
    let on_action = Callback::from(move |action| {
        session.dispatch(Action::Closed);
        // The editor cannot take the focus until the dialog is gone.
        let session = session.clone();
        Timeout::new(0, move || session.handle_card_action(action)).forget();
    });
    let card = html! { <ProblemCard report={report.clone()} {index} {on_action} /> };
    html! { <Dialog key="quick-fix" title="Quick fix" class="quick-fix" focus=".fix" {on_close}>{ card }</Dialog> }
}

/// A change as a diff, to accept or refuse.
fn review(proposal: &Rc<Proposal>, props: &WorkbenchProps, session: &Rc<Session>) -> Html {
    let session = session.clone();
    let accepted = proposal.clone();
    let on_close = Callback::from(move |pressed: Option<usize>| {
        session.dispatch(Action::Closed);
        if pressed.is_some() {
            session.accept(&accepted);
        }
    });
    let (dismiss, buttons) = if props.read_only {
        ("Close", vec![])
    } else {
        ("Keep my text", vec!["Accept"])
    };
    let original = props.editor.text();
    let other_change = |file: &File| {
        Some(html! {
            <>
                <h3>{ &file.name }</h3>
                <CodeView
                    label={format!("Changes to {}", file.name)}
                    language={Syntax::of_file(&file.name)}
                    text={file.text.clone()}
                    original={props.other_editor(&file.name)?.text()}
                />
            </>
        })
    };
    html! {
        <Dialog key="review" title={proposal.title} class="wide" {dismiss} {buttons} {on_close}>
            <p class="muted">{ &proposal.summary }</p>
            { fix_titles(&proposal.applied) }
            if proposal.others.is_empty() || original != proposal.text {
                <CodeView
                    label="Changes"
                    language={Syntax::of_context(&props.context)}
                    text={proposal.text.clone()}
                    {original}
                />
            }
            { for proposal.others.iter().filter_map(other_change) }
        </Dialog>
    }
}

#[derive(PartialEq, Properties)]
struct RuleDialogProps {
    code: AttrValue,
    target: QueryTarget,
    on_close: Callback<Option<usize>>,
}

#[component]
fn RuleDialog(props: &RuleDialogProps) -> Html {
    let RuleDialogProps { code, target, on_close } = props;
    let request = use_query(target, Some(Query::Rule(code.to_string())), 0);
    let content = match request.result.as_deref() {
        Some(QueryResult::Rule(rule)) => html! {
            <>
                { paragraphs(&rule.explanation) }
                // The two are also equal, and empty, for a rule that has no example.
                if rule.bad != rule.good {
                    <h3>{ "An example, and how it is mended" }</h3>
                    <CodeView
                        label="Example"
                        language={Syntax::of(target.context.input_type)}
                        text={rule.good.clone()}
                        original={rule.bad.clone()}
                    />
                }
            </>
        },
        Some(_) => html! { <p>{ "The message says all there is to say." }</p> },
        None => waiting(&request),
    };
    html! { <Dialog title={code} class="wide" {on_close}>{ content }</Dialog> }
}
