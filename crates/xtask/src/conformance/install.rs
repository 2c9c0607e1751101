//! Whether a cluster takes a set of files, whatever the checker says of them.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::cluster::Cluster;
use super::manifest;

/// Creates the CRDs of all files, and then dry-runs their other documents.
pub(super) fn run(cluster: &Cluster, paths: &[PathBuf]) -> Result<()> {
    let mut files = Vec::new();
    for path in paths {
        files.push((path, manifest::separate_crds(&manifest::read(path)?)));
    }

    let mut verdicts = Vec::new();
    for (path, parts) in &files {
        if !parts.crds.is_empty() {
            let verdict = cluster.install(&parts.crds)?;
            println!("{} (CRDs): {}", path.display(), verdict.summary());
            verdicts.push(verdict);
        }
    }
    for (path, parts) in &files {
        let has_only_crds = parts.rest.is_empty() && !parts.crds.is_empty();
        if !has_only_crds {
            let verdict = cluster.dry_run(&parts.rest)?.verdict;
            println!("{}: {}", path.display(), verdict.summary());
            verdicts.push(verdict);
        }
    }
    let refusals = verdicts.iter().filter(|verdict| !verdict.is_accepted()).count();
    ensure!(refusals == 0, "the server refused {refusals}");
    Ok(())
}
