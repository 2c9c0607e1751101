//! The dialogs of a workbench.

use std::rc::Rc;

use manifix_protocol::{Answer, Task};
use yew::prelude::*;

use super::WorkbenchProps;
use super::code_view::CodeView;
use super::dialog::Dialog;
use super::problem_card::ProblemCard;
use super::prose::paragraphs;
use super::results::fix_titles;
use super::waiting::waiting;
use crate::checker::{Subject, use_answer};
use crate::editor::Language;
use crate::session::Session;
use crate::state::{Action, Overlay, Proposal};

pub(super) fn overlay(overlay: &Overlay, props: &WorkbenchProps, session: &Rc<Session>) -> Html {
    let closing = session.clone();
    let on_close = Callback::from(move |_| closing.dispatch(Action::Closed));
    match overlay {
        Overlay::Review(proposal) => review(proposal, props, session),
        Overlay::QuickFix(report, index) => {
            let session = session.clone();
            let on_choice = Callback::from(move |choice| {
                session.dispatch(Action::Closed);
                // Once the dialog is gone, or the editor could not take the focus.
                let session = session.clone();
                gloo::timers::callback::Timeout::new(0, move || session.choose(choice)).forget();
            });
            quick_fix(
                html! { <ProblemCard report={report.clone()} index={*index} {on_choice} /> },
                on_close,
            )
        }
        Overlay::Rule(code) => html! {
            <RuleDialog code={code} subject={session.subject()} {on_close} />
        },
    }
}

fn quick_fix(card: Html, on_close: Callback<Option<usize>>) -> Html {
    html! { <Dialog key="quick-fix" title="Quick fix" class="quick-fix" focus=".fix" {on_close}>{ card }</Dialog> }
}

/// A change as a diff, to accept or refuse.
fn review(proposal: &Rc<Proposal>, props: &WorkbenchProps, session: &Rc<Session>) -> Html {
    let (session, accepted) = (session.clone(), proposal.clone());
    let on_close = Callback::from(move |answer: Option<usize>| {
        session.dispatch(Action::Closed);
        if answer.is_some() {
            session.accept(&accepted);
        }
    });
    let (dismiss, answers) = if props.read_only {
        ("Close", vec![])
    } else {
        ("Keep my text", vec!["Accept"])
    };
    html! {
        <Dialog key="review" title={proposal.title} class="wide" {dismiss} {answers} {on_close}>
            <p class="muted">{ &proposal.outlook }</p>
            { fix_titles(&proposal.applied) }
            <CodeView
                label="Changes"
                language={Language::of(props.setting.role)}
                text={proposal.text.clone()}
                original={props.editor.text()}
            />
        </Dialog>
    }
}

#[derive(PartialEq, Properties)]
struct RuleDialogProps {
    code: AttrValue,
    subject: Subject,
    on_close: Callback<Option<usize>>,
}

#[component]
fn RuleDialog(
    RuleDialogProps {
        code,
        subject,
        on_close,
    }: &RuleDialogProps,
) -> Html {
    let inquiry = use_answer(subject, Some(Task::Rule(code.to_string())), 0);
    let content = match inquiry.answer.as_deref() {
        Some(Answer::Rule(rule)) => html! {
            <>
                { paragraphs(&rule.explanation) }
                if rule.bad != rule.good {
                    <h3>{ "An example, and how it is mended" }</h3>
                    <CodeView
                        label="Example"
                        language={Language::of(subject.setting.role)}
                        text={rule.good.clone()}
                        original={rule.bad.clone()}
                    />
                }
            </>
        },
        Some(_) => html! { <p>{ "The message says all there is to say." }</p> },
        None => waiting(&inquiry),
    };
    html! { <Dialog title={code} class="wide" {on_close}>{ content }</Dialog> }
}
