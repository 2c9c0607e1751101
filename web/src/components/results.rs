use std::rc::Rc;

use manifix_diagnostic::Severity;
use yew::prelude::*;

use super::controls::{Icon, button, icon_button};
use super::problem_card::Choice;
use super::prose::prose;
use super::summary::headline;
use super::{ProblemList, Summary, counted};
use crate::session::Mend;
use crate::state::Verdict;

/// How many titles of applied fixes are spelled out.
const MAX_TITLES: usize = 8;

#[derive(PartialEq, Properties)]
pub(super) struct ResultsProps {
    pub(super) label: AttrValue,
    pub(super) verdict: Verdict,
    /// Whether the verdict is on an earlier text or setting, or fixes are being worked out.
    pub(super) is_busy: bool,
    pub(super) applied: Option<Rc<[String]>>,
    /// The tabs that choose among panels, if there are any.
    pub(super) tabs: Html,
    /// Shown in place of the problems.
    pub(super) panel: Option<Html>,
    pub(super) on_mend: Callback<Mend>,
    pub(super) on_choice: Callback<Choice>,
    pub(super) on_retry: Callback<MouseEvent>,
}

/// The pane beside the editor: the verdict, what can be done about it, and the problems.
#[component]
pub(super) fn Results(props: &ResultsProps) -> Html {
    let ResultsProps {
        label,
        verdict,
        is_busy,
        applied,
        tabs,
        panel,
        on_mend,
        on_choice,
        on_retry,
    } = props;
    let busy = *is_busy || matches!(verdict, Verdict::Awaited | Verdict::Downloading(_));
    let (report, status) = match verdict {
        Verdict::Awaited => (None, headline("spinner", "Checking…", "Nothing leaves your browser.")),
        Verdict::Downloading(asset) => (None, headline("spinner", "Checking…", &format!("Loading the {asset}."))),
        Verdict::Blank => (
            None,
            headline("blank", "Nothing to check", "Type or paste something to begin."),
        ),
        Verdict::Reported(report) => (Some(report), html! { <Summary {report} /> }),
        Verdict::Failed(failure) => (None, headline("warning", "Not checked", &failure.to_string())),
    };
    let mend = |how: Mend| on_mend.reform(move |_| how);
    let can_fix = report.is_some_and(|report| report.has_sure_fix(Severity::Error));
    html! {
        <section class="results" aria-label={label} aria-busy={busy.to_string()}>
            <header>
                <div role="status">{ status }</div>
                <button
                    class="button primary"
                    title="Apply every sure fix for an error"
                    disabled={!can_fix}
                    onclick={mend(Mend::Apply)}
                >{ "Fix all" }</button>
                { icon_button(Icon::PREVIEW, "Preview all sure fixes", can_fix.then(|| mend(Mend::Preview))) }
            </header>
            { tabs.clone() }
            if let Some(panel) = panel { <div class="findings panel">{ panel.clone() }</div> }
            <div class="findings" hidden={panel.is_some()}>
                if matches!(verdict, Verdict::Failed(_)) {
                    { note("Your text is as you left it.", button("Try again", on_retry.clone())) }
                }
                if report.is_some_and(|report| report.has_only_guesses()) {
                    { note("No fix here is certain.", button("Review best guess", mend(Mend::Guess))) }
                }
                if let Some(report) = report.filter(|report| report.findings.total() > 0) {
                    <ProblemList {report} {on_choice} />
                }
                if report.is_some_and(|report| report.has_sure_fix(Severity::Warning)) {
                    { note("Fix all leaves warnings alone.", button("Review their fixes", mend(Mend::Warnings))) }
                }
                <div aria-live="polite">
                    if let Some(titles) = applied { { applied_fixes(titles) } }
                </div>
            </div>
        </section>
    }
}

fn note(text: &'static str, action: Html) -> Html {
    html! { <div class="note"><p>{ text }</p>{ action }</div> }
}

fn applied_fixes(titles: &[String]) -> Html {
    html! {
        <div class="applied">
            if titles.is_empty() {
                <p>{ "No fix could be applied, so the text is unchanged." }</p>
            } else {
                <h3>{ "Applied " }{ counted(titles.len(), "fix", "fixes") }</h3>
                { fix_titles(titles) }
            }
        </div>
    }
}

pub(super) fn fix_titles(titles: &[String]) -> Html {
    html! {
        <ul class="fix-titles">
            for title in titles.iter().take(MAX_TITLES) { <li>{ prose(title) }</li> }
            if titles.len() > MAX_TITLES { <li>{ format!("and {} more", titles.len() - MAX_TITLES) }</li> }
        </ul>
    }
}
