//! One problem with its fixes, as the list and the tooltips show it.

use std::rc::Rc;

use manifix_diagnostic::Severity;
use manifix_diagnostic::report::{Fix, Label, Range};
use yew::prelude::*;

use super::controls::{Icon, icon_button};
use super::prose::prose;
use crate::Report;

/// What the user clicked on a problem's card. The number is the revision that the problem was found in.
#[derive(Clone, Debug, PartialEq)]
pub enum CardAction {
    Show(u32, Range),
    /// A place in the file with this name.
    ShowElsewhere(String, Range),
    Apply(u32, Fix),
    Preview(u32, Fix),
    Rule(AttrValue),
}

impl CardAction {
    /// The same action on the same fix in a later report, if that has exactly one such fix.
    pub(crate) fn find_again(&self, report: &Report) -> Option<Self> {
        let (Self::Apply(_, chosen) | Self::Preview(_, chosen)) = self else {
            return None;
        };
        // A sure fix must not be exchanged for a guess with the same title.
        let is_match = |fix: &&Fix| fix.title == chosen.title && (fix.sure || !chosen.sure);
        let fixes = report.findings.problems.iter().flat_map(|problem| &problem.fixes);
        let mut matches = fixes.filter(is_match);
        let fix = matches.next()?.clone();
        if matches.next().is_some() {
            return None;
        }
        match self {
            Self::Apply(..) => Some(Self::Apply(report.revision, fix)),
            _ => Some(Self::Preview(report.revision, fix)),
        }
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct ProblemCardProps {
    pub(super) report: Rc<Report>,
    pub(super) index: usize,
    pub(super) on_action: Callback<CardAction>,
}

#[component]
pub(super) fn ProblemCard(props: &ProblemCardProps) -> Html {
    let ProblemCardProps {
        report,
        index,
        on_action,
    } = props;
    let Some(problem) = report.findings.problems.get(*index) else {
        return Html::default();
    };
    let on_click = |action: CardAction| {
        let on_action = on_action.clone();
        Callback::from(move |event: MouseEvent| {
            // By the second click of a double click, another problem may have moved under the pointer.
            if event.detail() <= 1 {
                on_action.emit(action.clone());
            }
        })
    };
    let show = || on_click(CardAction::Show(report.revision, problem.range));
    let label = |label: &Label| {
        let line = label.range.line;
        let (place, action) = match &label.file {
            Some(file) => (
                format!("{file}:{line}"),
                CardAction::ShowElsewhere(file.clone(), label.range),
            ),
            None => (format!("Line {line}"), CardAction::Show(report.revision, label.range)),
        };
        html! {
            <button type="button" class="label" onclick={on_click(action)}>
                <span class="line">{ place }</span>{ " " }{ prose(&label.message) }
            </button>
        }
    };
    let fix = |fix: &Fix| {
        let onclick = on_click(CardAction::Apply(report.revision, fix.clone()));
        let on_preview = on_click(CardAction::Preview(report.revision, fix.clone()));
        html! {
            <div class={classes!("remedy", fix.sure.then_some("sure"))}>
                <button type="button" class="fix" {onclick}>
                    <span class="kind">{ if fix.sure { "Fix" } else { "Maybe" } }</span>{ " " }
                    <span>
                        { prose(&fix.title) }
                        if let Some(caution) = &fix.caution { { " " }<small class="caution">{ caution }</small> }
                    </span>
                </button>
                { icon_button(Icon::PREVIEW, "Preview", Some(on_preview)) }
            </div>
        }
    };
    let explain = on_click(CardAction::Rule(problem.code.clone().into()));
    html! {
        <div class={classes!("problem", severity_class(problem.severity))}>
            <div class="heading">
                <span class="severity">{ severity_name(problem.severity) }</span>{ " " }
                // Tab skips it, because the message does the same.
                <button type="button" class="line" tabindex="-1" onclick={show()}>
                    { format!("Line {}", problem.range.line) }
                </button>{ " " }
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

pub(crate) fn severity_class(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
    }
}
