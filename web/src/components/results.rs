//! The pane beside the editor: the status of the check, the Fix all buttons, and the problems.

use std::rc::Rc;

use manifix_diagnostic::Severity;
use yew::prelude::*;

use super::controls::{Icon, button, icon_button};
use super::problem_card::CardAction;
use super::prose::prose;
use super::summary::status_heading;
use super::{ProblemList, Summary, counted};
use crate::session::FixAllMode;
use crate::state::CheckStatus;

/// How many titles of applied fixes are listed, so that they do not fill the pane. The rest are only counted.
const MAX_TITLES: usize = 8;

#[derive(PartialEq, Properties)]
pub(super) struct ResultsProps {
    pub(super) label: AttrValue,
    pub(super) status: CheckStatus,
    /// Whether `status` is about an earlier text or context, or Fix all is running.
    pub(super) is_busy: bool,
    pub(super) applied: Option<Rc<[String]>>,
    /// The tabs that choose among panels, if there are any.
    pub(super) tabs: Html,
    /// Shown in place of the problems.
    pub(super) panel: Option<Html>,
    pub(super) on_fix_all: Callback<FixAllMode>,
    pub(super) on_action: Callback<CardAction>,
    pub(super) on_retry: Callback<MouseEvent>,
}

#[component]
pub(super) fn Results(props: &ResultsProps) -> Html {
    let ResultsProps {
        label,
        status,
        is_busy,
        applied,
        tabs,
        panel,
        on_fix_all,
        on_action,
        on_retry,
    } = props;
    let busy = *is_busy || matches!(status, CheckStatus::Pending | CheckStatus::Downloading(_));
    let (report, heading) = match status {
        CheckStatus::Pending => (
            None,
            status_heading("spinner", "Checking…", "Nothing leaves your browser."),
        ),
        CheckStatus::Downloading(asset) => (
            None,
            status_heading("spinner", "Checking…", &format!("Loading the {asset}.")),
        ),
        CheckStatus::Blank => (
            None,
            status_heading("blank", "Nothing to check", "Type or paste something to begin."),
        ),
        CheckStatus::Skipped(reason) => (None, status_heading("blank", "Skipped", reason)),
        CheckStatus::Reported(report) => (Some(report), html! { <Summary {report} /> }),
        CheckStatus::Failed(failure) => (None, status_heading("warning", "Not checked", &failure.to_string())),
    };
    let fix_all = |mode: FixAllMode| on_fix_all.reform(move |_| mode);
    let can_fix = report.is_some_and(|report| report.has_sure_fix(Severity::Error));
    let on_preview = can_fix.then(|| fix_all(FixAllMode::Preview));
    let on_review_warnings = fix_all(FixAllMode::Warnings);
    html! {
        <section class="results" aria-label={label} aria-busy={busy.to_string()}>
            <header>
                <div role="status">
                    { heading }
                    if let Some(report) = report.filter(|report| !report.findings.comparison.is_empty()) {
                        <p class="muted">{ &report.findings.comparison }</p>
                    }
                </div>
                <button
                    class="button primary"
                    title="Apply every sure fix for an error"
                    disabled={!can_fix}
                    onclick={fix_all(FixAllMode::Apply)}
                >{ "Fix all" }</button>
                { icon_button(Icon::PREVIEW, "Preview all sure fixes", on_preview) }
            </header>
            { tabs.clone() }
            if let Some(panel) = panel { <div class="findings panel">{ panel.clone() }</div> }
            <div class="findings" hidden={panel.is_some()}>
                if matches!(status, CheckStatus::Failed(_)) {
                    { note("Your text is as you left it.", button("Try again", on_retry.clone())) }
                }
                if report.is_some_and(|report| report.has_only_guesses()) {
                    { note("No fix here is certain.", button("Review best guess", fix_all(FixAllMode::Guess))) }
                }
                if let Some(report) = report.filter(|report| report.findings.total() > 0) {
                    <ProblemList {report} {on_action} />
                }
                if report.is_some_and(|report| report.has_sure_fix(Severity::Warning)) {
                    { note("Fix all leaves warnings alone.", button("Review their fixes", on_review_warnings)) }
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

pub(crate) fn fix_titles(titles: &[String]) -> Html {
    html! {
        <ul class="fix-titles">
            for title in titles.iter().take(MAX_TITLES) { <li>{ prose(title) }</li> }
            if titles.len() > MAX_TITLES { <li>{ format!("and {} more", titles.len() - MAX_TITLES) }</li> }
        </ul>
    }
}
