//! Lists the charts of a release and their templates, in the order in which Helm takes them.

use std::cmp::Reverse;
use std::sync::Arc;

use manifix_template::{Segment, Text, ValuePath};

use crate::cache::Source;
use crate::chart::{Chart, ChartFile, Dependency};
use crate::limits::MAX_TEMPLATES;
use crate::{ChartInfo, DependencyInfo, Fault, Problem, ValuesFile, objects};

#[derive(Default)]
pub(super) struct Plan<'a> {
    /// A chart comes before its subcharts.
    pub(super) charts: Vec<&'a Chart>,
    pub(super) infos: Vec<ChartInfo>,
    /// The index of each chart's parent.
    pub(super) parents: Vec<Option<usize>>,
    /// The deepest first, so that a parent's helpers take the place of its subcharts'.
    pub(super) templates: Vec<Planned>,
    pub(super) crds: Vec<Planned>,
    pub(super) values_files: Vec<ValuesFile>,
}

#[derive(Clone)]
pub(super) struct Planned {
    pub(super) name: Text,
    pub(super) chart: usize,
    pub(super) source: Arc<Source>,
}

impl Planned {
    /// Whether it only defines helpers, and is not run by itself.
    pub(super) fn is_partial(&self) -> bool {
        let base = self.name.bytes().rsplit(|&byte| byte == b'/').next();
        base.is_some_and(|base| base.starts_with(b"_"))
    }

    fn depth(&self) -> usize {
        memchr::memchr_iter(b'/', self.name.bytes()).count()
    }
}

impl<'a> Plan<'a> {
    pub(super) fn new(root: &'a Chart, faults: &mut Vec<Fault>) -> Self {
        let mut plan = Self::default();
        plan.add(root, None);
        if plan.templates.len() > MAX_TEMPLATES {
            plan.templates.clear();
            faults.push(Fault::new(Problem::TooLarge, Some(root.place)));
        }
        plan.templates
            .sort_by_cached_key(|template| Reverse((template.depth(), template.name.bytes().to_vec())));
        plan.templates.dedup_by(|a, b| a.name == b.name);
        plan
    }

    fn add(&mut self, chart: &'a Chart, parent: Option<usize>) {
        let info = describe(chart, parent.map(|parent| &self.infos[parent]));
        let index = self.charts.len();
        let planned = |file: &ChartFile| Planned {
            name: [&*info.path, "/", &*file.name].concat().as_str().into(),
            chart: index,
            source: file.source.clone(),
        };
        for file in &chart.files.templates {
            if self.templates.len() > MAX_TEMPLATES {
                break;
            }
            let template = planned(file);
            if !info.is_library || template.is_partial() {
                self.templates.push(template);
            }
        }
        let crds = chart.files.others.iter().filter(|file| file.is_crd());
        self.crds.extend(crds.map(planned));
        if let Some(source) = &chart.files.values
            && let (Some(file), Ok(values)) = (source.id, source.data())
        {
            self.values_files.push(ValuesFile {
                file,
                path: info.values_path.clone(),
                is_users: false,
                values: values.clone(),
            });
        }
        self.infos.push(info);
        self.charts.push(chart);
        self.parents.push(parent);
        for subchart in &chart.subcharts {
            self.add(subchart, Some(index));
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
