use std::rc::Rc;

use manifix_diagnostic::Severity;
use manifix_diagnostic::report::{Fix, Label, Range};
use yew::prelude::*;

use super::controls::{Icon, icon_button};
use super::prose::prose;
use crate::Report;

/// What the user picked on a problem's card, with how often the text had been edited when it was found.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Show(u32, Range),
    Apply(u32, Fix),
    Preview(u32, Fix),
    Rule(AttrValue),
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
    let Some(problem) = report.findings.problems.get(*index) else { return Html::default() };
    let choose = |choice: Choice| on_choice.reform(move |_: MouseEvent| choice.clone());
    let label = |label: &Label| {
        html! {
            <button type="button" class="label" onclick={choose(Choice::Show(report.edits, label.range))}>
                <span class="line">{ format!("Line {}", label.range.line) }</span>{ " " }{ prose(&label.message) }
            </button>
        }
    };
    let fix = |fix: &Fix| {
        let onclick = choose(Choice::Apply(report.edits, fix.clone()));
        html! {
            <div class={classes!("remedy", fix.sure.then_some("sure"))}>
                <button type="button" class="fix" {onclick}>
                    <span class="kind">{ if fix.sure { "Fix" } else { "Maybe" } }</span>{ " " }
                    <span>
                        { prose(&fix.title) }
                        if let Some(caution) = &fix.caution { { " " }<small class="caution">{ caution }</small> }
                    </span>
                </button>
                { icon_button(Icon::PREVIEW, "Preview", Some(choose(Choice::Preview(report.edits, fix.clone())))) }
            </div>
        }
    };
    let tone = match problem.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
    };
    let explain = choose(Choice::Rule(problem.code.clone().into()));
    html! {
        <div class={classes!("problem", tone)}>
            <div class="heading">
                <span class="severity">{ severity_name(problem.severity) }</span>{ " " }
                <span class="line">{ format!("Line {}", problem.range.line) }</span>{ " " }
                <button type="button" class="rule" title="Explain this rule" onclick={explain}>{ &problem.code }</button>
            </div>
            <button type="button" class="finding message" onclick={choose(Choice::Show(report.edits, problem.range))}>
                { prose(&problem.message) }
            </button>
            { for problem.labels.iter().map(label) }
            { for problem.fixes.iter().map(fix) }
        </div>
    }
}

pub(crate) fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "Error",
        Severity::Warning => "Warning",
        Severity::Info => "Not checked",
    }
}
