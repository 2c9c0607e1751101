use std::rc::Rc;

use manifix_diagnostic::Severity;
use manifix_protocol::{Findings, Role};
use yew::prelude::*;

use super::counted;
use crate::Report;

#[derive(PartialEq, Properties)]
pub struct SummaryProps {
    pub report: Rc<Report>,
}

/// The verdict in two lines. It gives the all-clear only if nothing went unchecked.
#[component]
pub fn Summary(SummaryProps { report }: &SummaryProps) -> Html {
    let Findings {
        errors,
        warnings,
        unchecked,
        ..
    } = report.findings;
    let counts = [
        (errors, "error", "errors"),
        (warnings, "warning", "warnings"),
        (unchecked, "part not checked", "parts not checked"),
    ];
    let counts: Vec<_> = counts
        .iter()
        .filter(|(count, ..)| *count > 0)
        .map(|&(count, one, many)| counted(count, one, many))
        .collect();
    let (counts, version) = (counts.join(", "), report.setting.version);
    if errors > 0 && report.setting.role != Role::Manifest {
        headline("error", &counts, "The output is not ready to use.")
    } else if errors > 0 {
        headline("error", &counts, &format!("Kubernetes {version} would refuse this."))
    } else if unchecked > 0 {
        headline(
            "info",
            &counts,
            &format!("No errors in what could be checked for Kubernetes {version}."),
        )
    } else if warnings > 0 {
        headline("warning", &counts, &format!("No errors for Kubernetes {version}."))
    } else if let Some((name, _)) = report
        .findings
        .elsewhere
        .iter()
        .find(|(_, gravest)| *gravest == Severity::Error)
    {
        headline(
            "warning",
            "No problems in this tab",
            &format!("The output is not ready: {name} has errors."),
        )
    } else {
        headline(
            "clear",
            "No problems found",
            &format!("Checked against Kubernetes {version}."),
        )
    }
}

pub(super) fn headline(tone: &'static str, title: &str, detail: &str) -> Html {
    html! {
        <div class={classes!("headline", tone)}>
            <h2>{ title }</h2>
            <p>{ detail }</p>
        </div>
    }
}
