//! Runs programs, and fails the test with their output if they fail.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

/// A command that runs in `folder`. `line` is the program and its first arguments, separated by spaces.
pub(crate) fn command(folder: &Path, line: &str) -> Command {
    let mut words = line.split(' ');
    let program = match words.next().unwrap() {
        "manifix" => env!("CARGO_BIN_EXE_manifix"),
        other => other,
    };
    let mut command = Command::new(program);
    command.args(words).current_dir(folder);
    command
}

pub(crate) trait Run {
    /// The standard output if the command succeeds, and otherwise a report of the failure.
    fn try_run(&mut self) -> Result<String, String>;

    /// The standard output. The command has to succeed.
    #[track_caller]
    fn run(&mut self) -> String {
        match self.try_run() {
            Ok(stdout) => stdout,
            Err(report) => panic!("{report}"),
        }
    }

    fn with_input(&mut self, input: &str) -> &mut Self;
}

impl Run for Command {
    fn try_run(&mut self) -> Result<String, String> {
        let output = self
            .output()
            .map_err(|error| format!("{self:?} did not start: {error}"))?;
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        if output.status.success() {
            return Ok(stdout);
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        Err(format!("{self:?} failed with {}\n{stdout}{stderr}", output.status))
    }

    fn with_input(&mut self, input: &str) -> &mut Self {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes()).unwrap();
        file.rewind().unwrap();
        self.stdin(file)
    }
}
