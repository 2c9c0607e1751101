use manifix_protocol::Task;
use yew::prelude::*;

use super::problem_card::Choice;
use super::prose::prose;
use super::summary::headline;
use super::{ProblemList, Summary, counted};
use crate::state::{Action, Origin, State, Verdict};

/// How many titles of applied fixes are spelled out.
const MAX_TITLES: usize = 8;

#[derive(PartialEq, Properties)]
pub(super) struct ResultsProps {
    pub(super) state: UseReducerHandle<State>,
    pub(super) on_task: Callback<Task>,
    pub(super) on_choice: Callback<Choice>,
}

/// The pane beside the editor: the verdict, what can be done about it, and the problems.
#[component]
pub(super) fn Results(ResultsProps { state, on_task, on_choice }: &ResultsProps) -> Html {
    let report = state.report();
    let busy = state.verdict == Verdict::Awaited || report.as_ref().is_some_and(|it| it.revision != state.revision);
    let verdict = match &state.verdict {
        Verdict::Awaited => {
            headline("waiting", "Checking…", &format!("Loading Kubernetes {}.", state.revision.version))
        }
        Verdict::Blank => headline("blank", "Nothing to check", "Paste a manifest, or choose an example."),
        Verdict::Reported(report) => html! { <Summary report={report.clone()} /> },
        Verdict::Failed(failure) => headline("warning", "Not checked", &failure.to_string()),
    };
    let retry = {
        let state = state.dispatcher();
        move |_| state.dispatch(Action::Retried)
    };
    html! {
        <section class="results" aria-label="Results" aria-busy={busy.to_string()}>
            <header>
                <div role="status">{ verdict }</div>
                <button
                    class="button primary"
                    title="Apply every sure fix for an error"
                    disabled={!report.as_ref().is_some_and(|report| report.has_sure_fix())}
                    onclick={on_task.reform(|_| Task::Fix)}
                >{ "Fix all" }</button>
            </header>
            <div class="findings">
                if matches!(state.verdict, Verdict::Failed(_)) {
                    <div class="note">
                        <p>{ "Your text is as you left it." }</p>
                        <button class="button" onclick={retry}>{ "Try again" }</button>
                    </div>
                }
                if report.as_ref().is_some_and(|report| report.has_only_guesses()) {
                    <div class="note">
                        <p>{ "No fix here is certain." }</p>
                        <button class="button" onclick={on_task.reform(|_| Task::Guess)}>
                            { "Review best guess" }
                        </button>
                    </div>
                }
                if let Some(report) = report.filter(|report| !report.problems.is_empty()) {
                    <ProblemList {report} {on_choice} />
                }
                <div aria-live="polite">
                    if let Origin::Fixes(titles) = &state.origin { { applied(titles) } }
                </div>
            </div>
        </section>
    }
}

fn applied(titles: &[String]) -> Html {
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
