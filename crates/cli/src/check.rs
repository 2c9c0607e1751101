//! `manifix check`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use anyhow::Result;
use manifix_engine::report::{Problem, problems};
use manifix_engine::{Content, FileDiagnostic, Workspace};
use serde::Serialize;

use crate::args::{CheckArgs, Format};
use crate::inputs::InputFile;
use crate::outcome::{Outcome, Tally};
use crate::{sarif, terminal};

pub(crate) fn run(args: &CheckArgs) -> Result<Outcome> {
    // Freeing it would take as long as checking a small file.
    let mut workspace = ManuallyDrop::new(args.input.cluster.workspace()?);
    let mut tally = Tally::default();
    let mut sarif_log = sarif::Log::default();

    for input in args.input.load(&mut workspace, &mut tally) {
        let mut diagnostics = Vec::new();
        if let Some(content) = input.skipped {
            tally.skip(content);
        } else {
            diagnostics = workspace.check(input.id);
            tally.add(&diagnostics);
        }
        match args.format {
            Format::Text => terminal::print_diagnostics(&workspace, &diagnostics)?,
            Format::Json => print_json(&workspace, &input, &diagnostics)?,
            Format::Sarif => sarif_log.add(&workspace, &diagnostics),
        }
    }

    match args.format {
        Format::Text => writeln!(io::stdout(), "Kubernetes {}: {}.", workspace.version(), tally.summary())?,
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
struct FileReport<'a> {
    file: &'a str,
    diagnostics: Vec<Problem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<&'static str>,
}

fn print_json(workspace: &Workspace, input: &InputFile, diagnostics: &[FileDiagnostic]) -> Result<()> {
    let report = FileReport {
        file: &input.source.name,
        diagnostics: problems(workspace, diagnostics),
        skipped: input.skipped.map(reason_in_json),
    };
    Ok(terminal::print_json(&serde_json::to_string(&report)?)?)
}

fn reason_in_json(skipped: Content) -> &'static str {
    match skipped {
        Content::Nothing => "no-object",
        Content::Template => "template",
        Content::Patch => "patch",
        _ => "other-tool",
    }
}
