//! Lists the charts of a release and their templates, in the order in which Helm takes them.

use std::cmp::Reverse;

use manifix_template::{Segment, ValuePath};

use crate::cache::Source;
use crate::chart::{Chart, Dependency};
use crate::limits::MAX_TEMPLATES;
use crate::{ChartInfo, DependencyInfo, Fault, Problem, Rendering, ValuesFile, objects};

pub(super) struct Plan<'a> {
    /// In the order of [`Rendering::charts`], in which a chart comes before its subcharts.
    pub(super) charts: Vec<&'a Chart>,
    /// The index of each chart's parent.
    pub(super) parents: Vec<Option<usize>>,
    /// The deepest first, so that a parent's helpers take the place of its subcharts'.
    pub(super) templates: Vec<Planned<'a>>,
}

pub(super) struct Planned<'a> {
    pub(super) name: String,
    pub(super) chart: usize,
    pub(super) source: &'a Source,
}

impl Planned<'_> {
    /// Whether it only defines helpers, and is not run by itself.
    pub(super) fn is_partial(&self) -> bool {
        self.name.rsplit('/').next().is_some_and(|base| base.starts_with('_'))
    }
}

impl<'a> Plan<'a> {
    /// Also fills in the charts and their values files in `rendering`.
    pub(super) fn new(root: &'a Chart, rendering: &mut Rendering) -> Self {
        let mut plan = Self {
            charts: Vec::new(),
            parents: Vec::new(),
            templates: Vec::new(),
        };
        plan.add(root, None, rendering);
        if plan.templates.len() > MAX_TEMPLATES {
            plan.templates.clear();
            rendering.faults.push(Fault::new(Problem::TooLarge, Some(root.place)));
        }
        plan.templates
            .sort_by_cached_key(|template| Reverse((template.name.matches('/').count(), template.name.clone())));
        plan.templates.dedup_by(|a, b| a.name == b.name);
        plan
    }

    fn add(&mut self, chart: &'a Chart, parent: Option<usize>, rendering: &mut Rendering) {
        let info = describe(chart, parent.map(|parent| &rendering.charts[parent]));
        let index = self.charts.len();
        for file in &chart.files.templates {
            if self.templates.len() > MAX_TEMPLATES {
                break;
            }
            let template = Planned {
                name: format!("{}/{}", info.path, file.name),
                chart: index,
                source: &file.source,
            };
            if !info.is_library || template.is_partial() {
                self.templates.push(template);
            }
        }
        if let Some(source) = &chart.files.values
            && let (Some(file), Ok(values)) = (source.id, source.data())
        {
            rendering.values_files.push(ValuesFile {
                file,
                path: info.values_path.clone(),
                is_users: false,
                values: values.clone(),
            });
        }
        rendering.charts.push(info);
        self.charts.push(chart);
        self.parents.push(parent);
        for subchart in &chart.subcharts {
            self.add(subchart, Some(index), rendering);
        }
    }
}

fn describe(chart: &Chart, parent: Option<&ChartInfo>) -> ChartInfo {
    let name = chart.name.to_string();
    let (path, values_path) = match parent {
        None => (name.clone(), ValuePath::default()),
        Some(parent) => {
            let mut values_path = parent.values_path.clone();
            values_path.0.push(Segment::Key(name.clone()));
            (format!("{}/charts/{name}", parent.path), values_path)
        }
    };
    ChartInfo {
        name,
        path,
        values_path,
        file: chart.files.metadata_file,
        place: chart.place,
        is_library: chart.files.metadata.is_library(),
        metadata: objects::chart(chart, parent.is_none()).into(),
        files: objects::files::new(&chart.files.others).into(),
        defaults: chart.defaults.clone().into(),
        dependencies: chart
            .files
            .metadata
            .dependencies
            .iter()
            .map(describe_dependency)
            .collect(),
    }
}

fn describe_dependency(dependency: &Dependency) -> DependencyInfo {
    DependencyInfo {
        name: dependency.name.to_string(),
        conditions: dependency.conditions().map(str::to_owned).collect(),
        tags: dependency.tags.clone(),
    }
}
