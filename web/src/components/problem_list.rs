//! The cards of a report's problems.

use std::rc::Rc;

use yew::prelude::*;

use super::counted;
use super::problem_card::{CardAction, ProblemCard};
use crate::Report;

/// How many problems get a card. Nobody reads further, and more would slow typing down. The rest are only counted.
const MAX_LISTED: usize = 50;

#[derive(PartialEq, Properties)]
pub struct ProblemListProps {
    pub report: Rc<Report>,
    pub on_action: Callback<CardAction>,
}

#[component]
pub fn ProblemList(ProblemListProps { report, on_action }: &ProblemListProps) -> Html {
    let listed = report.findings.problems.len().min(MAX_LISTED);
    let unlisted = report.findings.total() - listed;
    html! {
        <>
            <ul class="problems" aria-label="Problems">
                for index in 0..listed {
                    <li><ProblemCard report={report.clone()} {index} {on_action} /></li>
                }
            </ul>
            if unlisted > 0 {
                <p class="unlisted">{ counted(unlisted, "more is", "more are") }{ " not listed." }</p>
            }
        </>
    }
}
