//! Development commands. `./dev` installs what they need and calls them.

mod conformance;
mod data;
mod packs;
mod reference;

use std::fs;
use std::path::Path;

use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Generate the schema pack of every Kubernetes version from its Go types. Needs Go.
    Packs,
    /// Hold the checker against a real API server. Needs micromamba.
    Conformance(conformance::Options),
    /// Generate the rule reference from the rules.
    Reference,
    /// Print the YAML of standard input as JSON without descriptions, for comparing.
    Data,
}

fn main() -> anyhow::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    match Command::parse() {
        Command::Packs => packs::generate(&root.join("crates/schema/packs")),
        Command::Conformance(options) => conformance::run(&options),
        Command::Data => data::run(),
        Command::Reference => Ok(fs::write(root.join("docs/rules.md"), reference::render())?),
    }
}
