//! `manifix check`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use anyhow::Result;
use manifix_engine::report::{Problem, problems};
use manifix_engine::{FileReport, Files, Workspace, skip_reason};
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
