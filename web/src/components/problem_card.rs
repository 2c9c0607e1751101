use std::rc::Rc;

use manifix_diagnostic::Severity;
use manifix_diagnostic::report::{Fix, Label, Range};
use manifix_protocol::Revision;
use yew::prelude::*;

use super::prose::prose;
use crate::Report;

/// What the user picked on a problem's card, with the revision that the problem was found in.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Show(Revision, Range),
    Apply(Revision, Fix),
}

#[derive(PartialEq, Properties)]
pub(super) struct ProblemCardProps {
    pub(super) report: Rc<Report>,
    pub(super) index: usize,
    pub(super) on_choice: Callback<Choice>,
}

/// One problem with its fixes, in the list and in tooltips alike.
#[component]
pub(super) fn ProblemCard(ProblemCardProps { report, index, on_choice }: &ProblemCardProps) -> Html {
    let Some(problem) = report.problems.get(*index) else { return Html::default() };
    let choose = |choice: Choice| on_choice.reform(move |_: MouseEvent| choice.clone());
    let (class, severity) = match problem.severity {
        Severity::Error => ("error", "Error"),
        Severity::Warning => ("warning", "Warning"),
        Severity::Info => ("info", "Not checked"),
    };
    let label = |label: &Label| {
        html! {
            <button class="label" onclick={choose(Choice::Show(report.revision, label.range))}>
                <span class="line">{ format!("Line {}", label.range.line) }</span>{ " " }{ prose(&label.message) }
            </button>
        }
    };
    let fix = |fix: &Fix| {
        let onclick = choose(Choice::Apply(report.revision, fix.clone()));
        html! {
            <button class={classes!("fix", fix.sure.then_some("sure"))} {onclick}>
                <span class="kind">{ if fix.sure { "Fix" } else { "Maybe" } }</span>{ " " }
                <span>{ prose(&fix.title) }</span>
            </button>
        }
    };
    html! {
        <div class={classes!("problem", class)}>
            <button class="finding" onclick={choose(Choice::Show(report.revision, problem.range))}>
                <span class="heading">
                    <span class="severity">{ severity }</span>{ " " }
                    <span class="line">{ format!("Line {}", problem.range.line) }</span>{ " " }
                    <span class="rule">{ &problem.code }</span>
                </span>
                <span class="message">{ prose(&problem.message) }</span>
            </button>
            { for problem.labels.iter().map(label) }
            { for problem.fixes.iter().map(fix) }
        </div>
    }
}
