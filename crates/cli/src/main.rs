//! The `manifix` command: reads files into a workspace of the engine, and prints or writes what that makes of them.

mod args;
mod check;
mod config;
mod explain;
mod fix;
mod generate;
mod github;
mod inputs;
mod other_overlays;
mod outcome;
mod previous;
mod render;
mod replace;
mod sarif;
mod scaffold;
mod search;
mod source;
mod terminal;
mod threads;
mod used_files;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use args::Command;
use outcome::Outcome;

/// A run makes millions of small allocations on several threads, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match run() {
        Ok(outcome) => outcome.into(),
        Err(error) if is_broken_pipe(&error) => Outcome::CouldNotRun.into(),
        Err(error) => Outcome::failure(&error).into(),
    }
}

/// Whoever read the output has left, as `head` does, so there is nobody to tell.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let io_error = error.downcast_ref::<io::Error>();
    io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn run() -> Result<Outcome> {
    let outcome = match Command::try_parse() {
        Ok(Command::Check(args)) => check::run(args)?,
        Ok(Command::Fix(args)) => fix::run(args)?,
        Ok(Command::Render(args)) => render::run(args)?,
        Ok(Command::Explain(args)) => explain::run(args)?,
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
