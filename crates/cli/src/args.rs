use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use manifix_engine::{Engine, Version};

/// Shows what the Kubernetes API server would refuse in a manifest, and mends it.
#[derive(Parser)]
#[command(name = "manifix", version, after_help = "Exit status: 0 no error is left, 1 errors, 2 could not run.")]
pub(crate) enum Command {
    /// Report what the API server would refuse
    Check(CheckArgs),
    /// Mend errors in place, keeping comments and style
    Fix(FixArgs),
}

#[derive(Args)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    pub(crate) input: Input,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub(crate) format: Format,
}

#[derive(Args)]
pub(crate) struct FixArgs {
    #[command(flatten)]
    pub(crate) input: Input,
    /// Where no fix is sure, apply the best-ranked one
    #[arg(long)]
    pub(crate) guess: bool,
    /// Apply the fixes of warnings too
    #[arg(long)]
    pub(crate) warnings: bool,
    /// Print the changes as a diff, and write nothing
    #[arg(long)]
    pub(crate) diff: bool,
}

#[derive(Args)]
pub(crate) struct Input {
    /// The Kubernetes version to judge by
    #[arg(long, value_name = "VERSION", default_value_t = Version::NEWEST)]
    k8s: Version,
    /// Files, folders (searched for .yaml, .yml and .json), or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub(crate) paths: Vec<PathBuf>,
}

impl Input {
    pub(crate) fn engine(&self) -> anyhow::Result<Engine> {
        Ok(Engine::new(manifix_schema::bundled_pack(self.k8s))?)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// Messages with source excerpts
    Text,
    /// One line of JSON for every file
    Json,
}
