//! The `manifix` command.

mod args;
mod check;
mod excerpt;
mod explain;
mod fix;
mod outcome;
mod sarif;
mod source;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use args::Command;
use outcome::Outcome;

fn main() -> ExitCode {
    let finished = match Command::parse() {
        Command::Check(args) => check::run(&args),
        Command::Fix(args) => fix::run(&args),
        Command::Explain(args) => explain::run(&args),
    };
    let reader_left = |error: &anyhow::Error| {
        error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    match finished {
        Ok(outcome) => outcome.into(),
        Err(error) if reader_left(&error) => Outcome::CouldNotRun.into(),
        Err(error) => Outcome::failure(&error).into(),
    }
}
