//! Holds the checker against a real API server.

mod binaries;
mod charts;
mod cluster;
mod compare;
mod daemon;
mod differential;
mod discovery;
mod install;
mod manifest;
mod overlays;
mod updates;
mod verdict;
mod warnings;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use manifix_engine::{RuleCode, Workspace};
use manifix_schema::{Schema, Version, bundled_pack};

use cluster::Cluster;
use discovery::Resource;

#[derive(Args)]
pub(crate) struct Options {
    /// The server's version: 1.21 to 1.25, or 1.29 to 1.34
    #[arg(long, global = true, value_name = "VERSION", default_value_t = binaries::NEWEST_SERVER)]
    k8s: Version,
    #[command(subcommand)]
    mode: Option<Mode>,
}

#[derive(Subcommand)]
enum Mode {
    /// Compare verdicts on the examples and cases of these rules, or of all (the default)
    Rules { codes: Vec<RuleCode> },
    /// Compare the output of the kustomizations in tests/overlays with that of Kustomize
    Overlays,
    /// Compare the rendering of the charts in tests/charts with Helm's
    Charts,
    /// Compare verdicts on the cases of the update rules, which `rules` does too
    Updates,
    /// Compare verdicts on files
    Files {
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Compare verdicts on manifests that are filled in and mutated from the schema
    Differential(differential::Options),
    /// Create the CRDs in these files, dry-run the other documents, and fail on any refusal
    Install {
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Run a program with `KUBECONFIG` naming the cluster, and kubectl on its `PATH`
    Exec {
        program: OsString,
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
}

/// The server and the checker, for one version of Kubernetes.
struct Harness {
    cluster: Cluster,
    resources: Vec<Resource>,
    workspace: Workspace,
    schema: Schema,
}

impl Harness {
    fn start(version: Version) -> Result<Self> {
        let pack = bundled_pack(version);
        let cluster = Cluster::start(version)?;
        let resources = discovery::resources(&cluster)?;
        Ok(Self {
            cluster,
            resources,
            workspace: Workspace::new(pack)?,
            schema: Schema::from_pack(pack)?,
        })
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let k8s = options.k8s;
    if matches!(options.mode, None | Some(Mode::Overlays)) {
        ensure!(overlays::compare()? == 0, "manifix and Kustomize disagree");
    }
    if matches!(options.mode, None | Some(Mode::Charts)) {
        ensure!(charts::compare(k8s)? == 0, "manifix and Helm disagree");
    }
    let disagreements = match options.mode.as_ref().unwrap_or(&Mode::Rules { codes: Vec::new() }) {
        Mode::Rules { codes } => compare_rules(k8s, codes)?,
        Mode::Overlays | Mode::Charts => return Ok(()),
        Mode::Updates => updates::compare_cases(&Harness::start(k8s)?)?,
        Mode::Files { files } => {
            let samples = compare::samples_of_files(files)?;
            compare::run(&Harness::start(k8s)?, &samples)?
        }
        Mode::Differential(options) => differential::run(&Harness::start(k8s)?, options)?,
        Mode::Install { files } => return install::run(&Cluster::start(k8s)?, files),
        Mode::Exec { program, arguments } => return Cluster::start(k8s)?.exec(Command::new(program).args(arguments)),
    };
    ensure!(
        disagreements == 0,
        "{disagreements} disagreements with Kubernetes {k8s}"
    );
    println!("No disagreement with Kubernetes {k8s}.");
    Ok(())
}

/// Counts the disagreements on which kinds are served, and on the samples of the rules in `codes` or of all rules.
fn compare_rules(version: Version, codes: &[RuleCode]) -> Result<usize> {
    for code in codes {
        ensure!(
            manifix_engine::rules().any(|rule| rule.code == *code),
            "there is no rule `{code}`"
        );
    }
    let harness = Harness::start(version)?;
    let on_kinds = discovery::compare(&harness.schema, &harness.resources);
    let on_samples = compare::run(&harness, &compare::samples_of_rules(version, codes))?;
    // Last, because it leaves objects in the cluster.
    let on_updates = if codes.is_empty() {
        updates::compare_cases(&harness)?
    } else {
        0
    };
    Ok(on_kinds + on_samples + on_updates)
}
