//! All that comes before a template runs: the charts that are switched on, their values, and what templates see of them.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use manifix_filetree::{FileTree, TreeFile};
use manifix_sprig::semver;
use manifix_template::{Changes, Map, Text, Tracked, Value};

use super::plan::{Plan, Planned};
use crate::cache::is_same_content;
use crate::chart::{Chart, Dependency, Loaded};
use crate::values::{Merger, schema, user_values};
use crate::{Cache, ChartInfo, Fault, Options, Problem, ValuesFile, objects};

/// No template's text bears on it, so it outlasts an edit to one.
pub(crate) struct Release {
    pub(super) loaded: Arc<Loaded>,
    options: Options,
    /// What each of [`Options::values_files`] was.
    given_files: Vec<Option<TreeFile>>,

    pub(super) faults: Vec<Fault>,
    pub(super) charts: Vec<ChartInfo>,
    /// Of each chart, the names of the dependencies that are switched on.
    enabled: Vec<Vec<Text>>,
    /// Of each chart, the dependencies that are not there.
    pub(super) missing: Vec<Vec<Dependency>>,
    /// With the texts that they had when the chart was loaded.
    pub(super) templates: Vec<Planned>,
    pub(super) crds: Vec<Planned>,
    pub(super) values: Value,
    pub(super) values_files: Vec<ValuesFile>,
    /// `None` if the values are not what the user wrote, so that the templates would give false faults.
    data: Option<Mutex<TemplateData>>,
    /// The release that it was first compared with, and the result. Every later check makes the same comparison.
    first_comparison: OnceLock<(Weak<Self>, Option<Arc<Changes>>)>,
}

/// Templates may change it. The evaluator undoes that at its end, so only one may have it at a time.
pub(super) struct TemplateData {
    pub(super) values: Tracked,
    /// The `.` of each chart's templates.
    pub(super) contexts: Vec<Map>,
}

impl Release {
    pub(super) fn new(loaded: Arc<Loaded>, tree: &FileTree, options: &Options, cache: &Cache) -> Self {
        let given_files = options.values_files.iter().map(|path| tree.file(path).cloned());
        let mut release = Self {
            options: options.clone(),
            given_files: given_files.collect(),
            faults: loaded.faults.clone(),
            charts: Vec::new(),
            enabled: Vec::new(),
            missing: Vec::new(),
            templates: Vec::new(),
            crds: Vec::new(),
            values: Map::default().into(),
            values_files: Vec::new(),
            data: None,
            first_comparison: OnceLock::new(),
            loaded,
        };
        if let Some(chart) = release.loaded.chart.clone() {
            release.prepare(chart, tree, options, cache);
        }
        release
    }

    fn prepare(&mut self, mut chart: Chart, tree: &FileTree, options: &Options, cache: &Cache) {
        let faults = &mut self.faults;
        check_installable(&chart, options, faults);

        let mut merger = Merger::default();
        let user = user_values(tree, options, cache, &mut merger, faults);
        let merged = merger.merge(&mut chart, &user.values, faults);
        let plan = Plan::new(&chart, faults);
        let is_too_large = faults.iter().any(|fault| fault.problem == Problem::TooLarge);
        if let Some(merged) = merged {
            self.values = merged.snapshot;
            if user.is_complete && chart.has_all_values() && !is_too_large {
                schema::validate(&plan.charts, &plan.infos, &self.values, faults);
                let values = Tracked::new(merged.values);
                let contexts = objects::contexts(&plan.infos, &plan.parents, values.root(), options);
                self.data = Some(Mutex::new(TemplateData { values, contexts }));
            }
        }

        for chart in &plan.charts {
            let names = chart.dependencies.iter().map(|dependency| dependency.name.clone());
            self.enabled.push(names.collect());
            self.missing.push(chart.missing.clone());
        }
        self.charts = plan.infos;
        self.templates = plan.templates;
        self.crds = plan.crds;
        self.values_files = plan.values_files;
        self.values_files.extend(user.files);
    }

    /// Whether the same loaded chart would give this release again.
    pub(super) fn is_for(&self, tree: &FileTree, options: &Options) -> bool {
        let is_unchanged = |(path, old): (&std::path::PathBuf, &Option<TreeFile>)| match (old, tree.file(path)) {
            (Some(old), Some(new)) => old.id == new.id && is_same_content(&old.content, &new.content),
            (old, new) => old.is_none() && new.is_none(),
        };
        let mut files = options.values_files.iter().zip(&self.given_files);
        self.options.has_same_target(options) && self.options.has_same_values(options) && files.all(is_unchanged)
    }

    pub(super) fn lock_data(&self) -> Option<MutexGuard<'_, TemplateData>> {
        Some(self.data.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// How the values of `later`, which is another release, differ. `None` if templates see any other difference.
    pub(super) fn changes_to(self: &Arc<Self>, later: &Self) -> Option<Arc<Changes>> {
        if let Some((earlier, changes)) = later.first_comparison.get()
            && earlier.as_ptr() == Arc::as_ptr(self)
        {
            return changes.clone();
        }
        let changes = self.compare(later).map(Arc::new);
        _ = later.first_comparison.set((Arc::downgrade(self), changes.clone()));
        changes
    }

    fn compare(&self, later: &Self) -> Option<Changes> {
        let paths = self.charts.iter().map(|chart| &chart.path);
        let has_same_charts = paths.eq(later.charts.iter().map(|chart| &chart.path)) && self.enabled == later.enabled;
        let is_same_chart = Arc::ptr_eq(&self.loaded, &later.loaded);
        if !is_same_chart || !has_same_charts || !self.options.has_same_target(&later.options) {
            return None;
        }
        // Every thread takes the two locks in the same order.
        let (old, new);
        if std::ptr::from_ref(self) < std::ptr::from_ref(later) {
            old = self.lock_data()?;
            new = later.lock_data()?;
        } else {
            new = later.lock_data()?;
            old = self.lock_data()?;
        }
        old.values.changes_to(&new.values)
    }
}

impl std::fmt::Debug for Release {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Release").finish_non_exhaustive()
    }
}

fn check_installable(chart: &Chart, options: &Options, faults: &mut Vec<Fault>) {
    let metadata = &chart.files.metadata;
    if metadata.is_library() {
        faults.push(Fault::new(Problem::Library, metadata.span_of("Type")));
    }
    let constraint = metadata.text("KubeVersion");
    let version = objects::release_number(&options.kube_version);
    if !constraint.is_empty() && !semver::is_in_range(&constraint, version) {
        let version = version.into();
        let problem = Problem::KubeVersion { constraint, version };
        faults.push(Fault::new(problem, metadata.span_of("KubeVersion")));
    }
    if !is_release_name(&options.release) {
        faults.push(Fault::new(Problem::BadReleaseName(options.release.clone()), None));
    }
}

fn is_release_name(name: &str) -> bool {
    const MAX_LENGTH: usize = 53;
    let is_label = |label: &str| {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        !label.is_empty() && label.chars().all(is_allowed) && label.trim_matches('-') == label
    };
    name.len() <= MAX_LENGTH && name.split('.').all(is_label)
}
