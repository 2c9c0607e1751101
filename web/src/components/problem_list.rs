use std::rc::Rc;

use yew::prelude::*;

use super::counted;
use super::problem_card::{Choice, ProblemCard};
use crate::Report;

/// Nobody reads further, and more cards would slow typing down.
const MAX_LISTED: usize = 50;

#[derive(PartialEq, Properties)]
pub struct ProblemListProps {
    pub report: Rc<Report>,
    pub on_choice: Callback<Choice>,
}

#[component]
pub fn ProblemList(ProblemListProps { report, on_choice }: &ProblemListProps) -> Html {
    let listed = report.findings.problems.len().min(MAX_LISTED);
    let unlisted = report.findings.total() - listed;
    html! {
        <>
            <ul class="problems" aria-label="Problems">
                for index in 0..listed {
                    <li><ProblemCard report={report.clone()} {index} {on_choice} /></li>
                }
            </ul>
            if unlisted > 0 {
                <p class="unlisted">{ counted(unlisted, "more is", "more are") }{ " not listed." }</p>
            }
        </>
    }
}
