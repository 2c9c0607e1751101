//! `manifix check`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::Path;

use anyhow::Result;
use manifix_engine::report::{Problem, problems};
use manifix_engine::{CHART_NAME, Content, FileReport, Files, RuleCode, Workspace, skip_reason};
use serde::Serialize;

use crate::args::{CheckArgs, Format};
use crate::config::Config;
use crate::inputs::InputFile;
use crate::outcome::{Outcome, Tally, skip_note, update_summary};
use crate::terminal::{self, printable};
use crate::{github, sarif};

pub(crate) fn run(mut args: CheckArgs) -> Result<Outcome> {
    let config = Config::find()?;
    let mut tally = Tally::new(args.strict || config.strict, args.input.verbose);
    let (workspace, inputs, _) = args.input.load(&config, &mut tally)?;
    // Freeing it would take as long as checking a small file.
    let workspace = ManuallyDrop::new(workspace);

    let mut sarif_log = sarif::Log::default();
    for input in &inputs {
        let report = workspace.report(input.id);
        tally.add(input, &report);
        match args.format {
            Format::Text => terminal::print_diagnostics(&workspace, &tally.worth_showing(input, &report))?,
            Format::Github => github::print(&workspace, &tally.worth_showing(input, &report))?,
            Format::Json => print_json(&workspace, input, &report)?,
            Format::Sarif => sarif_log.add(&workspace, &report.diagnostics),
        }
        if let Some(content) = report.skipped
            && args.input.verbose
            && args.format == Format::Text
        {
            writeln!(
                io::stdout(),
                "{}",
                printable(&skip_note(workspace.name(input.id), content))
            )?;
        }
        let is_shown = if report.skipped.is_some() {
            args.input.verbose
        } else {
            report
                .diagnostics
                .iter()
                .any(|found| found.code == RuleCode::MissingField)
        };
        if is_shown && let Some(hint) = hint_on_values(&workspace, input) {
            terminal::note(&hint)?;
        }
    }

    match args.format {
        Format::Text | Format::Github => {
            if let Some(coverage) = tally.coverage() {
                writeln!(io::stdout(), "{coverage}")?;
            }
            if let Some(counts) = workspace.update_counts() {
                writeln!(io::stdout(), "{}", update_summary(counts))?;
            }
            writeln!(io::stdout(), "Kubernetes {}: {}.", workspace.version(), tally.summary())?;
        }
        Format::Json => {}
        Format::Sarif => {
            let read_everything = tally.outcome != Outcome::CouldNotRun;
            terminal::print_json(&serde_json::to_string_pretty(&sarif_log.finish(read_everything))?)?;
        }
    }
    Ok(tally.outcome)
}

/// For a file such as `values-prod.yaml`, which means nothing without its chart.
fn hint_on_values(workspace: &Workspace, input: &InputFile) -> Option<String> {
    let path = input.source.path.as_deref()?;
    let name = path.file_name()?.to_str()?;
    let is_further_values = name.contains("values") && name != "values.yaml";
    if !is_further_values || workspace.classify(input.id) != Some(Content::OtherTool) {
        return None;
    }
    let chart = path.ancestors().find(|folder| folder.join(CHART_NAME).is_file())?;
    let chart = if chart.as_os_str().is_empty() {
        Path::new(".")
    } else {
        chart
    };
    let (path, chart) = (path.display(), chart.display());
    Some(format!(
        "{path} seems to hold values. Check it with `manifix check --values {path} {chart}`."
    ))
}

/// One line of `--format json`.
#[derive(Serialize)]
struct JsonLine<'a> {
    file: &'a str,
    diagnostics: Vec<Problem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<&'static str>,
}

fn print_json(workspace: &Workspace, input: &InputFile, report: &FileReport) -> Result<()> {
    let line = JsonLine {
        file: &input.source.name,
        diagnostics: problems(workspace, &report.diagnostics),
        skipped: report.skipped.map(skip_reason),
    };
    Ok(terminal::print_json(&serde_json::to_string(&line)?)?)
}
