//! The control plane's programs, installed from conda-forge on first use.

use std::env;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use manifix_schema::Version;

pub(super) const NEWEST_SERVER: Version = Version::v1(34);

/// conda-forge has no build of the releases in between.
const SERVERS: [&str; 11] = [
    "1.21.2", "1.22.4", "1.23.6", "1.24.3", "1.25.3", "1.29.4", "1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3",
];

pub(super) fn apiserver(version: Version) -> Result<PathBuf> {
    let release = SERVERS.iter().find(|release| release.parse().ok() == Some(version));
    let release = release.with_context(|| format!("no server of {version} to be had, only {}", SERVERS.join(", ")))?;
    installed("kubernetes-server", release, "kube-apiserver")
}

pub(super) fn kubectl() -> Result<PathBuf> {
    installed("kubernetes-client", "1.34.3", "kubectl")
}

pub(super) fn helm() -> Result<PathBuf> {
    installed("kubernetes-helm", "4.2.0", "helm")
}

pub(super) fn kustomize() -> Result<PathBuf> {
    installed("kustomize", "5.8.1", "kustomize")
}

pub(super) fn etcd() -> Result<PathBuf> {
    installed("etcd", "3.4.16", "etcd")
}

fn cache_folder() -> Result<PathBuf> {
    if let Some(folder) = env::var_os("XDG_CACHE_HOME") {
        return Ok(folder.into());
    }
    let home = env::home_dir().context("there is no home folder")?;
    Ok(home.join(".cache"))
}

/// The path of a package's program. The package is installed first if the program is not there.
fn installed(package: &str, release: &str, program: &str) -> Result<PathBuf> {
    let prefix = cache_folder()?.join(format!("manifix/{package}-{release}"));
    let path = prefix.join("bin").join(program);
    if !path.exists() {
        eprintln!("installing {package} {release}");
        let status = Command::new("micromamba")
            .args([
                "create",
                "--quiet",
                "--yes",
                "--no-deps",
                "--override-channels",
                "--channel",
                "conda-forge",
            ])
            .arg("--prefix")
            .arg(&prefix)
            .arg(format!("{package}={release}"))
            .stdout(io::stderr())
            .status()
            .context("running `micromamba`, which installs the API server")?;
        ensure!(status.success(), "could not install {package} {release}");
    }
    Ok(path)
}
