//! Whether a cluster takes a set of files, whatever the checker says of them.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::cluster::Cluster;
use super::manifest;
use super::verdict::Verdict;

pub(super) fn run(cluster: &Cluster, paths: &[PathBuf]) -> Result<()> {
    let files = paths
        .iter()
        .map(|path| Ok((path, manifest::crds_and_rest(&manifest::read(path)?))));
    let files = files.collect::<Result<Vec<_>>>()?;
    let mut refusals = 0;
    let mut report = |path: &PathBuf, part: &str, verdict: Verdict| {
        println!("{}{part}: {}", path.display(), verdict.summary());
        refusals += usize::from(verdict != Verdict::Accepted);
    };
    for (path, (crds, _)) in files.iter().filter(|(_, (crds, _))| !crds.is_empty()) {
        report(path, " (CRDs)", cluster.install(crds)?);
    }
    for (path, (_, rest)) in files
        .iter()
        .filter(|(_, (crds, rest))| !rest.is_empty() || crds.is_empty())
    {
        report(path, "", cluster.dry_run(rest)?);
    }
    ensure!(refusals == 0, "the server refused {refusals}");
    Ok(())
}
