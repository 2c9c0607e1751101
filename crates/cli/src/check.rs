//! `manifix check`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use anyhow::Result;
use manifix_diagnostic::report::{Problem, locate};
use manifix_engine::CrdOptions;
use serde::Serialize;

use crate::args::{CheckArgs, Format};
use crate::outcome::{Outcome, Tally};
use crate::source::Source;
use crate::{batch, excerpt, sarif};

#[derive(Serialize)]
struct FileReport<'a> {
    file: &'a str,
    diagnostics: Vec<Problem>,
}

pub(crate) fn run(args: &CheckArgs) -> Result<Outcome> {
    // Freeing it would take as long as checking a small file.
    let engine = ManuallyDrop::new(args.input.cluster.engine()?);
    let mut out = anstream::stdout();
    let (mut tally, mut log) = (Tally::default(), sarif::Log::default());
    let check_go = |files: &[_]| engine.check_go(files, &CrdOptions::default());
    batch::judge(
        &args.input,
        |text| engine.check(text),
        check_go,
        |judged| {
            let Ok((Source { file, .. }, diagnostics)) = judged.inspect_err(|error| tally.fail(error)) else {
                return Ok(());
            };
            tally.add(&diagnostics);
            match args.format {
                Format::Text => excerpt::print(&mut out, &file.path, &file.text, &diagnostics)?,
                Format::Json => {
                    let report = FileReport { file: &file.path, diagnostics: locate(&file.text, &diagnostics) };
                    writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)?;
                }
                Format::Sarif => log.add(&file.path, &locate(&file.text, &diagnostics)),
            }
            Ok(())
        },
    )?;
    match args.format {
        Format::Text => writeln!(out, "Kubernetes {}: {}.", engine.version(), tally.summary())?,
        Format::Json => {}
        Format::Sarif => writeln!(io::stdout(), "{:#}", log.finish(tally.outcome != Outcome::CouldNotRun))?,
    }
    Ok(tally.outcome)
}
