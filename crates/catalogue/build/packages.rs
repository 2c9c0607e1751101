//! Has cargo download the pinned packages, and finds their source.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use serde::Deserialize;

use crate::Result;

/// The prefix of the packages of kube-custom-resources-rs. The others in the lock file are what they depend on.
const PREFIX: &str = "kcr_";

/// The package of one API group.
pub(crate) struct Package {
    pub(crate) source_folder: PathBuf,
    /// The month in which it was published, such as `2026-06`.
    pub(crate) release: String,
}

/// What is needed of the output of `cargo metadata`.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<PackageMetadata>,
}

#[derive(Deserialize)]
struct PackageMetadata {
    name: String,
    version: String,
    manifest_path: PathBuf,
}

/// Packages that are already on the machine need no network.
pub(crate) fn download() -> Result<Vec<Package>> {
    let output = Command::new(env::var("CARGO")?)
        .args(["metadata", "--format-version=1", "--locked"])
        .args(["--manifest-path", "sources/Cargo.toml"])
        .output()?;
    if !output.status.success() {
        return Err(format!("cargo metadata failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    let metadata: Metadata = serde_json::from_slice(&output.stdout)?;
    let mut packages = Vec::new();
    for package in metadata.packages {
        if package.name.starts_with(PREFIX) {
            let release = month_of(&package.version);
            packages.push(Package {
                source_folder: package.manifest_path.with_file_name("src"),
                release: release.ok_or_else(|| format!("the version of {} holds no date", package.name))?,
            });
        }
    }
    Ok(packages)
}

/// `2026-06`, from `3.20260618.213614`.
fn month_of(version: &str) -> Option<String> {
    let date = version.split('.').nth(1)?;
    Some(format!("{}-{}", date.get(..4)?, date.get(4..6)?))
}
