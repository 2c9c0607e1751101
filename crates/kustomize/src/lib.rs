//! Builds a kustomization as Kustomize 5.8 does, and keeps the origin of every key and value.
//!
//! [`build`] reads only the [`FileTree`](manifix_filetree::FileTree) that it is given, which a host fills by following
//! [`named_paths`]. It never fetches a remote resource or runs a plugin. After a fault it goes on as far as it can.

mod builder;
mod cache;
mod chart;
mod config;
mod emit;
mod fault;
mod field_spec;
mod id;
mod kustomization;
pub mod limits;
mod mapped_text;
mod merge_schema;
mod named_paths;
mod output;
mod parse;
mod resource;
mod scalar;
mod selector;
mod transform;
mod tree;

pub use builder::{build, trial_build};
pub use cache::Cache;
pub use chart::{ChartFailure, ChartRenderer, ChartRequest, NoCharts};
pub use fault::{Certainty, Fault, FaultKind, Gap, GapKind, OperationFailure, Warning, WarningKind};
pub use id::{Gvk, ObjectId};
pub use kustomization::{
    FILE_NAMES, FieldOptions, Generator, GeneratorOptions, HelmChart, Image, KindOrder, Kustomization, Labels, Patch,
    Replacement, ReplacementSource, ReplacementTarget, Replicas, Selector, SortOptions, Text, Var,
    is_kustomization_path,
};
pub use limits::Limit;
pub use mapped_text::{LazySourceMap, MappedText};
pub use named_paths::{NamedPath, PathRole, is_remote, named_paths};
pub use output::{AddedItem, Build, BuiltObject, FileRole, Outcome, PatchKind, PatchUse, UsedFile};
pub use scalar::{Data, Scalar};
pub use tree::{Entry, Node, Shape};
