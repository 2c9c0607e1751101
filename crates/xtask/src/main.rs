//! Development commands. `./dev` installs what they need and calls them.

mod packs;

use std::path::Path;

use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Generate the schema pack of every Kubernetes version from its Go types. Needs Go.
    Packs,
}

fn main() -> anyhow::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    match Command::parse() {
        Command::Packs => packs::generate(&root.join("crates/schema/packs")),
    }
}
