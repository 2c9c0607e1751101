//! Walks a kustomization and its bases: gathers their objects, then generates, then transforms.

mod accumulate;
mod charts;
mod finish;
mod generate;
mod load;
mod log;
mod names;
mod patches;
mod provenance;
mod transform;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use manifix_diagnostic::{FileId, FileSpan, Span};
use manifix_filetree::{FileTree, normalized};
use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::limits::{Limit, MAX_NESTING};
use crate::merge_schema::MergeSchema;
use crate::resource::Resource;
use crate::transform::images::Images;
use crate::{Build, Cache, ChartRenderer, Fault, FaultKind, Kustomization, Text, Var};
use log::Log;
use names::NameIndex;

/// What `kustomize build --enable-helm FOLDER` gives. `None` if `folder` has no kustomization.
///
/// While nothing that it read has changed, `cache` mostly gives the very same `Arc` again.
pub fn build(files: &FileTree, folder: &Path, charts: &dyn ChartRenderer, cache: &Cache) -> Option<Arc<Build>> {
    build_root(files, folder, charts, cache, true)
}

/// As [`build`], for files that are only being tried. `cache` keeps the bases, which other overlays may try too, but not
/// the result.
pub fn trial_build(files: &FileTree, folder: &Path, charts: &dyn ChartRenderer, cache: &Cache) -> Option<Arc<Build>> {
    build_root(files, folder, charts, cache, false)
}

fn build_root(
    files: &FileTree,
    folder: &Path,
    charts: &dyn ChartRenderer,
    cache: &Cache,
    keeps_root: bool,
) -> Option<Arc<Build>> {
    let mut builder = Builder {
        files,
        charts,
        cache,
        keeps_root,
        log: Log::default(),
        stack: Vec::new(),
        texts: FxHashMap::default(),
        custom_schema: None,
        records_provenance: false,
        is_loading_plugins: false,
        names: NameIndex::default(),
        images: Vec::new(),
        unmeasured_bytes: 0,
        visits: 0,
        steps: 0,
        is_stopped: false,
    };
    let root = builder.find_kustomization(&normalized(folder))?;
    builder.records_provenance = !root.kustomization.build_metadata.is_empty();
    let base = builder.base(&root);
    if builder.is_stopped {
        return Some(Arc::new(base.log.findings()));
    }
    Some(Arc::clone(
        base.finished.get_or_init(|| Arc::new(finish::finish(&base, &root))),
    ))
}

struct Builder<'a> {
    files: &'a FileTree,
    charts: &'a dyn ChartRenderer,
    cache: &'a Cache,
    /// Whether the root kustomization goes into the cache, as its bases do.
    keeps_root: bool,
    /// That of the innermost base that is being built.
    log: Log,
    /// The folders that are being built, outermost first.
    stack: Vec<PathBuf>,
    /// The files read so far, in which inline patches are written.
    texts: FxHashMap<FileId, Arc<str>>,
    /// The first `openapi` of a build holds for all the rest of it.
    custom_schema: Option<Arc<MergeSchema>>,
    records_provenance: bool,
    /// Whether the resources being gathered configure plugins.
    is_loading_plugins: bool,
    /// Of the objects that the present run of patches is applied to.
    names: NameIndex,
    /// Those of each object that the present run of `images` entries is applied to. Empty before the first.
    images: Vec<Images>,
    /// The size of the objects that have been patched since all were last measured.
    unmeasured_bytes: usize,
    visits: usize,
    steps: usize,
    /// Set at a limit, after which nothing more is loaded or transformed.
    is_stopped: bool,
}

/// A kustomization, and what it inherits from those that include it.
struct Scope {
    folder: PathBuf,
    file: FileId,
    file_name: &'static str,
    kustomization: Arc<Kustomization>,
    /// The way to it from the root of the build.
    route: PathBuf,
    /// The nearest one above it, which its charts are rendered for.
    outer_namespace: Option<Text>,
}

impl Scope {
    /// The start of its file, for what has no better place.
    fn place(&self) -> FileSpan {
        FileSpan::new(self.file, Span::empty_at(0))
    }

    fn namespace(&self) -> Option<&Text> {
        self.kustomization.namespace.as_ref().or(self.outer_namespace.as_ref())
    }
}

/// What has been gathered so far. A component works on that of the kustomization which lists it.
#[derive(Clone, Default)]
struct Accumulator {
    resources: Vec<Resource>,
    /// `None` until something is merged into it.
    config: Option<Arc<Config>>,
    vars: Vec<Var>,
}

/// A kustomization built up to the last steps, which only the root of a build takes.
pub(crate) struct Base {
    accumulator: Accumulator,
    log: Log,
    outer_namespace: Option<String>,
    /// What it gives as the root of a build.
    finished: OnceLock<Arc<Build>>,
}

impl Builder<'_> {
    fn base(&mut self, scope: &Scope) -> Arc<Base> {
        let outer_namespace = scope.outer_namespace.as_deref();
        let is_current = |base: &Base| {
            (!base.log.has_charts || base.outer_namespace.as_deref() == outer_namespace)
                && self.stack.len() + base.log.height <= MAX_NESTING
                && base.log.is_current(self.files, &self.stack)
        };
        if self.can_share_bases()
            && let Some(base) = self.cache.base(&scope.folder, is_current)
        {
            return base;
        }
        let outer_log = std::mem::take(&mut self.log);
        let mut accumulator = Accumulator::default();
        self.run(scope, &mut accumulator);
        let base = Arc::new(Base {
            accumulator,
            log: std::mem::replace(&mut self.log, outer_log),
            outer_namespace: outer_namespace.map(str::to_owned),
            finished: OnceLock::new(),
        });
        let is_wanted_again = self.keeps_root || !self.stack.is_empty();
        if is_wanted_again && self.can_share_bases() && !base.log.has_cycle && !self.is_stopped {
            self.cache.keep_base(&scope.folder, &base);
        }
        base
    }

    /// Whether a base comes out here as it does in any other build.
    fn can_share_bases(&self) -> bool {
        self.custom_schema.is_none() && !self.records_provenance && !self.is_loading_plugins
    }

    fn report(&mut self, fault: Fault) {
        self.is_stopped |= matches!(*fault.kind, FaultKind::Limit(_));
        self.log.report(fault);
    }

    fn report_all(&mut self, faults: impl IntoIterator<Item = Fault>) {
        for fault in faults {
            self.report(fault);
        }
    }

    /// The value, or `None` after reporting the fault.
    fn checked<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.report(fault)).ok()
    }

    fn stop(&mut self, limit: Limit, place: FileSpan) {
        if !self.is_stopped {
            self.report(FaultKind::Limit(limit).at(place));
        }
    }
}
