//! A chart and its subcharts, loaded from a folder or an archive.

pub(crate) mod archive;
mod ignore;
mod load;
mod loaded;
mod metadata;

use std::sync::Arc;

use manifix_diagnostic::{FileId, FileSpan};
use manifix_template::{Map, Text};

pub(crate) use loaded::Loaded;
pub(crate) use metadata::{Dependency, Metadata};

use crate::cache::Source;

#[derive(Clone)]
pub(crate) struct ChartFile {
    /// From the chart's folder, with slashes.
    pub(crate) name: String,
    pub(crate) source: Arc<Source>,
}

/// One use of a chart. A chart with two aliases has two.
#[derive(Clone)]
pub(crate) struct Chart {
    pub(crate) name: Text,
    pub(crate) files: Arc<ChartFiles>,
    /// The nearest place in a file that stands for it.
    pub(crate) place: FileSpan,
    /// Its default values, with those that it imports. They are shared, and so are copied before they are changed.
    pub(crate) defaults: Map,
    /// Those that are switched on, once that has been worked out.
    pub(crate) dependencies: Vec<Dependency>,
    pub(crate) missing: Vec<Dependency>,
    pub(crate) subcharts: Vec<Chart>,
}

/// What all uses of a chart have in common.
#[derive(Default)]
pub(crate) struct ChartFiles {
    pub(crate) metadata: Metadata,
    pub(crate) metadata_file: Option<FileId>,
    pub(crate) values: Option<Arc<Source>>,
    pub(crate) schema: Option<Arc<Source>>,
    pub(crate) templates: Vec<ChartFile>,
    /// What `.Files` holds.
    pub(crate) others: Vec<ChartFile>,
    /// Whether one of its files of data could not be read.
    pub(crate) is_broken: bool,
}

impl ChartFile {
    pub(crate) fn is_crd(&self) -> bool {
        let extension = self.name.rsplit('.').next().unwrap_or_default();
        let is_manifest = ["yaml", "yml", "json"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known));
        self.name.starts_with("crds/") && is_manifest
    }
}

impl Chart {
    pub(crate) fn has_all_values(&self) -> bool {
        !self.files.is_broken && self.subcharts.iter().all(Self::has_all_values)
    }

    /// Itself and all of its subcharts.
    pub(crate) fn count(&self) -> usize {
        1 + self.subcharts.iter().map(Self::count).sum::<usize>()
    }

    /// Makes `place` stand for it and its subcharts, unless they are in files of their own.
    pub(crate) fn place_at(&mut self, place: FileSpan) {
        if self.files.metadata_file.is_none() {
            self.place = place;
            self.subcharts.iter_mut().for_each(|subchart| subchart.place_at(place));
        }
    }
}
