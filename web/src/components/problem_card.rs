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

impl Choice {
    /// The same fix in a later report, if that has just one such.
    pub(crate) fn renewed(&self, report: &Report) -> Option<Self> {
        let (Self::Apply(_, chosen) | Self::Preview(_, chosen)) = self else {
            return None;
        };
        let fixes = report.findings.problems.iter().flat_map(|problem| &problem.fixes);
        let mut alike = fixes.filter(|fix| fix.title == chosen.title && fix.sure >= chosen.sure);
        let fix = alike.next().filter(|_| alike.next().is_none())?.clone();
        Some(if matches!(self, Self::Apply(..)) {
            Self::Apply(report.edits, fix)
        } else {
            Self::Preview(report.edits, fix)
        })
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct ProblemCardProps {
    pub(super) report: Rc<Report>,
    pub(super) index: usize,
    pub(super) on_choice: Callback<Choice>,
}

/// One problem with its fixes, in the list and in tooltips alike.
#[component]
pub(super) fn ProblemCard(
    ProblemCardProps {
        report,
        index,
        on_choice,
    }: &ProblemCardProps,
) -> Html {
    let Some(problem) = report.findings.problems.get(*index) else {
        return Html::default();
    };
    let choose = |choice: Choice| {
        let on_choice = on_choice.clone();
        Callback::from(move |event: MouseEvent| {
            // By the second click of a double click, another problem may have moved under the pointer.
            if event.detail() <= 1 {
                on_choice.emit(choice.clone());
            }
        })
    };
    let show = || choose(Choice::Show(report.edits, problem.range));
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
                // Not a stop for Tab: the message does the same.
                <button type="button" class="line" tabindex="-1" onclick={show()}>{ format!("Line {}", problem.range.line) }</button>{ " " }
                <button type="button" class="rule" title="Explain this rule" onclick={explain}>{ &problem.code }</button>
            </div>
            <button type="button" class="finding message" onclick={show()}>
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
