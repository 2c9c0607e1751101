use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::{Args, Parser, ValueEnum};
use manifix_engine::{Crds, Engine, Version};

use crate::source;

/// Shows what the Kubernetes API server would refuse in a manifest, and mends it.
#[derive(Parser)]
#[command(name = "manifix", version, after_help = "Exit status: 0 no error is left, 1 errors, 2 could not run.")]
pub(crate) enum Command {
    /// Report what the API server would refuse
    Check(CheckArgs),
    /// Mend errors in place, keeping comments and style
    Fix(FixArgs),
    /// Describe a kind or a field, or say where a field may go
    Explain(ExplainArgs),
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
pub(crate) struct ExplainArgs {
    #[command(flatten)]
    pub(crate) cluster: Cluster,
    /// A path such as Pod.spec.volumes, or a bare field name
    #[arg(value_name = "FIELD")]
    pub(crate) path: String,
}

#[derive(Args)]
pub(crate) struct Input {
    #[command(flatten)]
    pub(crate) cluster: Cluster,
    /// Files, folders (searched for .yaml, .yml and .json), or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub(crate) paths: Vec<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Cluster {
    /// The Kubernetes version to judge by
    #[arg(long, value_name = "VERSION", default_value_t = Version::NEWEST)]
    k8s: Version,
    /// CRDs, in a file or a folder, by which to check custom resources
    #[arg(long = "crd", value_name = "PATH")]
    crds: Vec<PathBuf>,
}

impl Cluster {
    pub(crate) fn engine(&self) -> anyhow::Result<Engine> {
        let mut engine = Engine::new(manifix_schema::bundled_pack(self.k8s))?;
        for path in &self.crds {
            let mut crds = Crds::default();
            for source in source::read_all(std::slice::from_ref(path)) {
                let source = source?;
                crds.read(&source.text).with_context(|| format!("cannot read the CRDs in {}", source.name))?;
            }
            ensure!(!crds.is_empty(), "{} holds no CRD of apiextensions.k8s.io/v1", path.display());
            engine = engine.with_crds(&crds);
        }
        Ok(engine)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// Messages with source excerpts
    Text,
    /// One line of JSON for every file
    Json,
    /// One SARIF 2.1.0 log, for code scanning
    Sarif,
}
