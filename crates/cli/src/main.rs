//! The `manifix` command.

mod args;
mod batch;
mod check;
mod cluster;
mod explain;
mod fix;
mod generate;
mod outcome;
mod replace;
mod sarif;
mod scaffold;
mod source;
mod surroundings;
mod terminal;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use args::Command;
use manifix_diagnostic::terminal as excerpt;
use outcome::Outcome;

fn main() -> ExitCode {
    let reader_left = |error: &anyhow::Error| {
        error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    match run() {
        Ok(outcome) => outcome.into(),
        Err(error) if reader_left(&error) => Outcome::CouldNotRun.into(),
        Err(error) => Outcome::failure(&error).into(),
    }
}

fn run() -> Result<Outcome> {
    let outcome = match Command::try_parse() {
        Ok(Command::Check(args)) => check::run(&args)?,
        Ok(Command::Fix(args)) => fix::run(&args)?,
        Ok(Command::Explain(args)) => explain::run(&args)?,
        Ok(Command::Crd(args)) => generate::crds(&args)?,
        Ok(Command::Sample(args)) => generate::samples(&args)?,
        Ok(Command::Rbac(args)) => generate::roles(&args)?,
        Ok(Command::Scaffold(args)) => scaffold::run(&args)?,
        // The complaint quotes the arguments, and a shell may have made those from the names of files.
        Err(usage) if usage.use_stderr() => {
            terminal::note(usage.to_string().trim_end())?;
            Outcome::CouldNotRun
        }
        Err(help) => {
            help.print()?;
            Outcome::Clean
        }
    };
    // What is flushed only on exit fails unseen.
    io::stdout().flush()?;
    Ok(outcome)
}
