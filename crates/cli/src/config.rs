//! `manifix.toml`, which holds the flags that a repository always wants.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use manifix_engine::Version;
use serde::Deserialize;

use crate::args::Cluster;
use crate::source::Source;

const FILE_NAME: &str = "manifix.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    k8s: Option<String>,
    crd: Vec<PathBuf>,
    pub(crate) values: Vec<PathBuf>,
    pub(crate) set: Vec<String>,
    pub(crate) release: Option<String>,
    pub(crate) namespace: Option<String>,
    pub(crate) previous: Vec<PathBuf>,
    pub(crate) since: Option<String>,
    pub(crate) exclude: Vec<String>,
    pub(crate) strict: bool,
    pub(crate) skip_others: bool,
    /// The folder of the file, as a path from the working folder. Its own paths start there.
    #[serde(skip)]
    pub(crate) folder: PathBuf,
}

impl Config {
    /// The nearest one in the working folder or above it, or else the defaults.
    pub(crate) fn find() -> Result<Self> {
        let working_folder = env::current_dir().context("cannot find the working folder")?;
        let mut folder = PathBuf::new();
        for _ in working_folder.ancestors() {
            let path = folder.join(FILE_NAME);
            if path.is_file() {
                return Ok(Self {
                    folder,
                    ..Self::read(&path)?
                });
            }
            folder.push("..");
        }
        Ok(Self::default())
    }

    fn read(path: &Path) -> Result<Self> {
        let text = Source::read(path)?.text;
        toml::from_str(text.trim_start_matches('\u{feff}')).with_context(|| format!("cannot read {}", path.display()))
    }

    pub(crate) fn version(&self) -> Result<Option<Version>> {
        let version = self.k8s.as_deref().map(str::parse).transpose();
        version.with_context(|| format!("cannot use the `k8s` of {FILE_NAME}"))
    }

    /// Adds its settings to those of the flags. A flag wins, and so does a CRD that a flag names.
    pub(crate) fn fill_in(&self, cluster: &mut Cluster) -> Result<()> {
        cluster.k8s = cluster.k8s.or(self.version()?);
        let own_crds = Vec::from_iter(self.crd.iter().map(|path| self.folder.join(path)));
        if let Some(missing) = own_crds.iter().find(|path| !path.exists()) {
            bail!(
                "the `crd` of {FILE_NAME} names {}, which is not there",
                missing.display()
            );
        }
        cluster.crds.splice(0..0, own_crds);
        Ok(())
    }
}
