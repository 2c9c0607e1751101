//! `manifix check`.

use std::io::Write;
use std::mem::ManuallyDrop;

use anyhow::Result;
use manifix_diagnostic::report::{Problem, locate};
use manifix_engine::{Content, CrdOptions};
use serde::Serialize;

use crate::args::{CheckArgs, Format};
use crate::batch::{self, Item};
use crate::outcome::{Outcome, Tally};
use crate::source::Source;
use crate::{excerpt, sarif, terminal};

#[derive(Serialize)]
struct FileReport<'a> {
    file: &'a str,
    diagnostics: Vec<Problem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<&'static str>,
}

pub(crate) fn run(args: &CheckArgs) -> Result<Outcome> {
    // Freeing it would take as long as checking a small file.
    let engine = ManuallyDrop::new(args.input.cluster.engine()?);
    let mut out = anstream::stdout();
    let (mut tally, mut log) = (Tally::default(), sarif::Log::default());
    let check_go = |files: &[_]| engine.check_go(files, &CrdOptions::default());
    let report = |item| {
        let (Source { file, .. }, diagnostics, skipped) = match item {
            Item::Judged(source, diagnostics) => (source, diagnostics, None),
            Item::Skipped(source, content) => (source, Vec::new(), Some(content)),
            Item::Unreadable(error) => {
                tally.fail(&error);
                return Ok(());
            }
        };
        match skipped {
            Some(content) => tally.skip(content),
            None => tally.add(&diagnostics),
        }
        match args.format {
            Format::Text => excerpt::print(&mut out, &file.path, &file.text, &diagnostics)?,
            Format::Json => {
                let diagnostics = locate(&file.text, &diagnostics);
                let report = FileReport {
                    file: &file.path,
                    diagnostics,
                    skipped: skipped.map(reason_in_json),
                };
                terminal::print_json(&serde_json::to_string(&report)?)?;
            }
            Format::Sarif => log.add(&file.path, &locate(&file.text, &diagnostics)),
        }
        Ok(())
    };
    batch::judge(
        &engine,
        &args.input,
        |text, known| engine.check_file(text, known).diagnostics,
        check_go,
        report,
    )?;
    match args.format {
        Format::Text => writeln!(out, "Kubernetes {}: {}.", engine.version(), tally.summary())?,
        Format::Json => {}
        Format::Sarif => terminal::print_json(&format!("{:#}", log.finish(tally.outcome != Outcome::CouldNotRun)))?,
    }
    Ok(tally.outcome)
}

fn reason_in_json(skipped: Content) -> &'static str {
    match skipped {
        Content::Nothing => "no-object",
        Content::Template => "template",
        Content::Patch => "patch",
        _ => "other-tool",
    }
}
