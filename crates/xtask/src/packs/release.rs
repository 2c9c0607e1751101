//! The Go packages of one Kubernetes release.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use manifix_schema::Version;

use super::go::{ConstantValue, Package, TypeDeclaration};

pub(super) const META: &str = "k8s.io/apimachinery/pkg/apis/meta/v1";

/// The patch release that is read for each minor one, oldest first.
const PATCHES: [u8; 17] = [1, 5, 16, 3, 9, 9, 4, 6, 15, 14, 14, 13, 13, 13, 12, 8, 4];

/// Each module, and the folder in it that holds `GROUP/VERSION` packages.
const MODULES: [(&str, &str); 4] = [
    ("k8s.io/api", ""),
    ("k8s.io/apimachinery", "/pkg/apis"),
    ("k8s.io/apiextensions-apiserver", "/pkg/apis"),
    ("k8s.io/kube-aggregator", "/pkg/apis"),
];

pub(super) struct Release {
    pub(super) version: Version,
    /// By import path.
    pub(super) packages: BTreeMap<String, Package>,
}

impl Release {
    pub(super) fn load(version: Version) -> Result<Self> {
        eprintln!("reading the Go types of Kubernetes {version}");
        let mut packages = BTreeMap::new();
        for (module, apis) in MODULES {
            let root = download(module, version)?.join(apis.trim_start_matches('/'));
            for group in subfolder_names(&root)? {
                if group.starts_with("test") {
                    continue;
                }
                for api_version in subfolder_names(&root.join(&group))? {
                    if is_api_version(&api_version) {
                        let import_path = format!("{module}{apis}/{group}/{api_version}");
                        let package = Package::read(&root.join(&group).join(&api_version), &import_path)?;
                        packages.insert(import_path, package);
                    }
                }
            }
        }
        Ok(Self { version, packages })
    }

    pub(super) fn declaration(&self, package: &str, name: &str) -> Option<&TypeDeclaration> {
        self.packages.get(package)?.types.get(name)
    }

    pub(super) fn constant(&self, package: &str, name: &str) -> Option<&str> {
        match &self.packages.get(package)?.constants.get(name)?.value {
            ConstantValue::Literal(value) => Some(value),
            ConstantValue::Alias(package, name) => self.constant(package, name),
        }
    }

    /// The values of the constants of one type.
    pub(super) fn constants_of(&self, package: &str, ty: &str) -> BTreeSet<&str> {
        let mut values = BTreeSet::new();
        for (name, constant) in &self.packages[package].constants {
            if constant.type_name == ty
                && let Some(value) = self.constant(package, name)
            {
                values.insert(value);
            }
        }
        values
    }
}

fn is_api_version(name: &str) -> bool {
    name.strip_prefix('v')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn subfolder_names(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.path().is_dir() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    Ok(names)
}

/// Has Go fetch a module into its cache, and returns the module's folder there.
fn download(module: &str, version: Version) -> Result<PathBuf> {
    // Not every module mirror has these two at 1.23, and their API types did not change in 1.24.
    let borrows_next = version.minor() == 23 && (module.ends_with("apiserver") || module.ends_with("aggregator"));
    let minor = version.minor() + u8::from(borrows_next);
    let patch = PATCHES[usize::from(minor - Version::OLDEST.minor())];
    let pinned = format!("{module}@v0.{minor}.{patch}");
    let output = Command::new("go")
        .args(["mod", "download", "-json", &pinned])
        .output()
        .context("running `go`")?;
    ensure!(
        output.status.success(),
        "could not download {pinned}: {}",
        String::from_utf8_lossy(&output.stdout)
    );
    let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    report["Dir"]
        .as_str()
        .map(PathBuf::from)
        .with_context(|| format!("`go` gave no folder for {pinned}"))
}
