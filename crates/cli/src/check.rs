//! `manifix check`.

use std::io::{self, Write};

use anyhow::Result;
use manifix_diagnostic::report::{Problem, locate};
use serde::Serialize;

use crate::args::{CheckArgs, Format};
use crate::outcome::{Outcome, Tally};
use crate::{excerpt, sarif, source};

#[derive(Serialize)]
struct FileReport<'a> {
    file: &'a str,
    diagnostics: Vec<Problem>,
}

pub(crate) fn run(args: &CheckArgs) -> Result<Outcome> {
    let engine = args.input.cluster.engine()?;
    let mut out = anstream::stdout();
    let (mut tally, mut log) = (Tally::default(), sarif::Log::default());
    for source in source::read_all(&args.input.paths) {
        let Ok(source) = source.inspect_err(|error| tally.fail(error)) else { continue };
        let diagnostics = engine.check(&source.text);
        tally.add(&diagnostics);
        match args.format {
            Format::Text => excerpt::print(&mut out, &source.name, &source.text, &diagnostics)?,
            Format::Json => {
                let report = FileReport { file: &source.name, diagnostics: locate(&source.text, &diagnostics) };
                writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)?;
            }
            Format::Sarif => log.add(&source.name, &locate(&source.text, &diagnostics)),
        }
    }
    match args.format {
        Format::Text => writeln!(out, "Kubernetes {}: {}.", engine.version(), tally.summary())?,
        Format::Json => {}
        Format::Sarif => writeln!(io::stdout(), "{:#}", log.finish(tally.outcome != Outcome::CouldNotRun))?,
    }
    Ok(tally.outcome)
}
