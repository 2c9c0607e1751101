//! The subcommands and their flags. The comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use manifix_engine::{CrdOptions, DEFAULT_ROLE_NAME, Version};

/// Shows what the Kubernetes API server would refuse in a manifest, and mends it.
#[derive(Parser)]
#[command(
    name = "manifix",
    version,
    after_help = "Exit status: 0 no error is left, 1 errors, 2 could not run."
)]
pub(crate) enum Command {
    /// Report what the API server would refuse
    Check(CheckArgs),
    /// Mend errors in place, keeping comments and style
    Fix(FixArgs),
    /// Print what `helm template` or `kustomize build` would
    Render(RenderArgs),
    /// Describe a kind or a field, or say where a field may go
    Explain(ExplainArgs),
    /// Print the CRDs of Go types, as controller-gen would, or infer them from sample resources
    Crd(CrdArgs),
    /// Print a commented resource for each CRD in a file
    Sample(SampleArgs),
    /// Print the roles that +kubebuilder:rbac markers ask for
    Rbac(RbacArgs),
    /// Write an operator's project in kubebuilder's layout
    Scaffold(ScaffoldArgs),
}

#[derive(Args)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    pub(crate) input: Input,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub(crate) format: Format,
    /// Fail on warnings, and on what could not be checked
    #[arg(long)]
    pub(crate) strict: bool,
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
pub(crate) struct RenderArgs {
    /// The Kubernetes version that a chart sees [default: the newest]
    #[arg(long, value_name = "VERSION")]
    pub(crate) k8s: Option<Version>,
    #[command(flatten)]
    pub(crate) chart: ChartArgs,
    /// A folder with a Chart.yaml or a kustomization.yaml
    #[arg(value_name = "DIR")]
    pub(crate) folder: PathBuf,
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
pub(crate) struct CrdArgs {
    /// Cut descriptions to this many bytes; 0 drops them
    #[arg(long, value_name = "N")]
    max_desc_len: Option<usize>,
    /// Keep names, labels and annotations in nested metadata
    #[arg(long)]
    embedded_object_meta: bool,
    /// Take floats, as controller-gen's allowDangerousTypes does
    #[arg(long)]
    allow_floats: bool,
    /// The API group, where the Go source names none, or in place of the samples' own
    #[arg(long)]
    group: Option<String>,
    /// The API version, where the Go source names none
    #[arg(long)]
    version: Option<String>,
    /// The kind, where the Go source declares none
    #[arg(long)]
    kind: Option<String>,
    /// Go files or sample resources, folders of them, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub(crate) paths: Vec<PathBuf>,
}

impl CrdArgs {
    pub(crate) fn options(&self) -> CrdOptions {
        let mut options = CrdOptions::default();
        options.max_desc_len = self.max_desc_len;
        options.embedded_object_meta = self.embedded_object_meta;
        options.allow_floats = self.allow_floats;
        options.group = self.group.clone();
        options.version = self.version.clone();
        options.kind = self.kind.clone();
        options
    }
}

#[derive(Args)]
pub(crate) struct SampleArgs {
    /// A file of CRDs, or - for standard input
    #[arg(value_name = "CRD_FILE")]
    pub(crate) path: PathBuf,
}

#[derive(Args)]
pub(crate) struct RbacArgs {
    /// The name of each role whose markers give none
    #[arg(long, value_name = "NAME", default_value = DEFAULT_ROLE_NAME)]
    pub(crate) role_name: String,
    /// Go files, folders of them, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub(crate) paths: Vec<PathBuf>,
}

#[derive(Args)]
pub(crate) struct ScaffoldArgs {
    /// The API group, such as shop.example.com
    #[arg(long)]
    pub(crate) group: String,
    /// The API version. Of several, the first is stored and is the hub of conversions
    #[arg(long = "version", value_name = "VERSION", required = true, value_delimiter = ',')]
    pub(crate) versions: Vec<String>,
    /// The kind, such as Cart
    #[arg(long)]
    pub(crate) kind: String,
    /// Your Go types, whole or just the spec: one file for all versions, or one for each
    #[arg(long, value_name = "FILE")]
    pub(crate) types: Vec<PathBuf>,
    /// A kind that the controller creates and owns, such as Deployment
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub(crate) owns: Vec<String>,
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    pub(crate) folder: PathBuf,
}

#[derive(Args)]
pub(crate) struct Input {
    #[command(flatten)]
    pub(crate) cluster: Cluster,
    #[command(flatten)]
    pub(crate) chart: ChartArgs,
    #[command(flatten)]
    pub(crate) earlier: PreviousArgs,
    /// Leave out the files and folders that match, written as in .gitignore
    #[arg(long = "exclude", value_name = "GLOB")]
    pub(crate) excludes: Vec<String>,
    /// Treat named files as those in a folder: skip the ones that are not manifests
    #[arg(long)]
    pub(crate) skip_others: bool,
    /// Also list what was skipped or not checked in a folder
    #[arg(long, short)]
    pub(crate) verbose: bool,
    /// Files, folders (searched for YAML, JSON, Markdown, Go, charts and overlays), or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub(crate) paths: Vec<PathBuf>,
}

#[derive(Args)]
pub(crate) struct ChartArgs {
    /// A file of values for a chart; a later one wins
    #[arg(long, short = 'f', value_name = "FILE")]
    pub(crate) values: Vec<PathBuf>,
    /// Values for a chart, written as for Helm's --set
    #[arg(long, value_name = "KEY=VALUE")]
    pub(crate) set: Vec<String>,
    /// The name of a chart's release [default: release-name]
    #[arg(long, value_name = "NAME")]
    pub(crate) release: Option<String>,
    /// The namespace of a chart's release [default: default]
    #[arg(long, value_name = "NAME")]
    pub(crate) namespace: Option<String>,
}

#[derive(Args)]
pub(crate) struct PreviousArgs {
    /// Check updates too: the earlier manifests or the output of `kubectl get -o yaml`, in a file, a folder or -
    #[arg(long, value_name = "PATH")]
    pub(crate) previous: Vec<PathBuf>,
    /// Check updates too, against the same paths in this branch, tag or commit
    #[arg(long, value_name = "GIT_REF", conflicts_with = "previous")]
    pub(crate) since: Option<String>,
}

#[derive(Args)]
pub(crate) struct Cluster {
    /// The Kubernetes version to judge by [default: the newest]
    #[arg(long, value_name = "VERSION")]
    pub(crate) k8s: Option<Version>,
    /// CRDs or JSON Schemas, in a file or a folder, by which to check custom resources
    #[arg(long = "crd", value_name = "PATH")]
    pub(crate) crds: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// Messages with source excerpts
    Text,
    /// One line of JSON for every file
    Json,
    /// One SARIF 2.1.0 log, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}
