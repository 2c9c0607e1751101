//! Renders a chart as Helm 4 does, with an origin for every byte. It sees only the files that it is given.
//!
//! [`render`] loads the chart (`chart`), works out the values (`values`), runs the templates with Helm's functions and
//! objects (`functions`, `objects`), and cuts their output into manifests (`manifest`). What goes wrong on the way is a
//! [`Fault`], and stops as little as it can.

mod cache;
mod chart;
mod fault;
mod functions;
mod glob;
pub mod limits;
mod manifest;
mod objects;
mod options;
mod render;
mod rendering;
mod toml;
mod values;
mod wording;
mod yaml;

pub use cache::Cache;
pub use chart::archive::{ArchiveFile, ArchiveProblem, unpack};
pub use fault::{Cause, Expected, Fault, MetadataProblem, Problem, SchemaProblem, SetProblem};
pub use functions::library;
pub use manifest::Manifest;
pub use manifix_template as template;
pub use options::Options;
pub use render::{render, render_after};
pub use rendering::{
    ChartInfo, DependencyInfo, Helper, Purpose, RenderedTemplate, Rendering, TemplateSource, ValuesFile,
};
