//! Development commands. `./dev` installs what they need and calls them.

mod conformance;
mod packs;
mod reference;
mod score;

use std::fs;
use std::path::{Path, PathBuf};

use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Generate the schema pack of every Kubernetes version from its Go types. Needs Go.
    Packs,
    /// Hold the checker against a real API server. Needs micromamba.
    Conformance(conformance::Options),
    /// Generate the rule reference from the rules.
    Reference,
    /// Damage the manifests in tests/score, and compare how many are repaired with the baseline.
    Score(score::Options),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Packs => packs::generate(
            &in_repository("crates/schema/packs"),
            &in_repository("crates/kustomize/src/merge-keys.txt"),
        ),
        Command::Conformance(options) => conformance::run(&options),
        Command::Reference => Ok(fs::write(in_repository("docs/rules.md"), reference::render())?),
        Command::Score(options) => score::run(&options),
    }
}

/// Resolves a path from the root of the repository, whatever the working folder is.
fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}
