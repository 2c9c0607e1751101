//! The result of a check in two lines.

use std::rc::Rc;

use manifix_diagnostic::Severity;
use manifix_filetype::is_template;
use manifix_protocol::{InputType, Problems};
use yew::prelude::*;

use super::counted;
use crate::Report;

#[derive(PartialEq, Properties)]
pub struct SummaryProps {
    pub report: Rc<Report>,
}

/// It says "No problems found" only if everything could be checked.
#[component]
pub fn Summary(SummaryProps { report }: &SummaryProps) -> Html {
    let Problems {
        errors,
        warnings,
        unchecked,
        ..
    } = report.findings;
    let counts = describe_counts(&report.findings);
    let version = report.context.version;
    let mut other_files = report.findings.other_files.iter();
    let other_with_errors = other_files.find(|(_, severity)| *severity == Severity::Error);

    let is_manifest = report.context.input_type == InputType::Manifest;
    if errors > 0 && !is_manifest && report.context.is_in_folder {
        status_heading("error", &counts, "This file is not ready to use.")
    } else if errors > 0 && !is_manifest {
        status_heading("error", &counts, "The output is not ready to use.")
    } else if errors > 0 && (report.context.is_project() || is_template(&report.context.name)) {
        status_heading(
            "error",
            &counts,
            &format!("This would not deploy to Kubernetes {version}."),
        )
    } else if errors > 0 {
        status_heading("error", &counts, &format!("Kubernetes {version} would refuse this."))
    } else if unchecked > 0 {
        status_heading(
            "info",
            &counts,
            &format!("No errors in what could be checked for Kubernetes {version}."),
        )
    } else if warnings > 0 {
        status_heading("warning", &counts, &format!("No errors for Kubernetes {version}."))
    } else if let Some((name, _)) = other_with_errors {
        status_heading(
            "warning",
            "No problems in this tab",
            &format!("The output is not ready: {name} has errors."),
        )
    } else {
        status_heading(
            "clear",
            "No problems found",
            &format!("Checked against Kubernetes {version}."),
        )
    }
}

/// Such as "1 error, 2 warnings".
fn describe_counts(findings: &Problems) -> String {
    let mut parts = Vec::new();
    if findings.errors > 0 {
        parts.push(counted(findings.errors, "error", "errors"));
    }
    if findings.warnings > 0 {
        parts.push(counted(findings.warnings, "warning", "warnings"));
    }
    if findings.unchecked > 0 {
        parts.push(counted(findings.unchecked, "part not checked", "parts not checked"));
    }
    parts.join(", ")
}

pub(crate) fn status_heading(class: &'static str, title: &str, detail: &str) -> Html {
    html! {
        <div class={classes!("headline", class)}>
            <h2>{ title }</h2>
            <p>{ detail }</p>
        </div>
    }
}
