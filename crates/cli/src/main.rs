//! The `manifix` command.

mod args;
mod batch;
mod check;
mod cluster;
mod excerpt;
mod explain;
mod fix;
mod generate;
mod outcome;
mod sarif;
mod scaffold;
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
        Command::Crd(args) => generate::crds(&args),
        Command::Sample(args) => generate::samples(&args),
        Command::Rbac(args) => generate::roles(&args),
        Command::Scaffold(args) => scaffold::run(&args),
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
