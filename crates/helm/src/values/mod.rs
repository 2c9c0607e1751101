//! Works out the values of a release from the user's and from those of each chart.

mod coalesce;
mod dependencies;
pub(crate) mod schema;
mod set;

use manifix_filetree::FileTree;
use manifix_template::{Budget, Entry, Map, Value, ValuePath};

use crate::chart::Chart;
use crate::limits::MAX_MERGED_VALUES;
use crate::{Cache, Fault, Options, Problem, ValuesFile};
use coalesce::Nulls;
use dependencies::SwitchKeys;
use set::Typing;

/// The user's files and `--set` arguments, as one map.
pub(crate) struct UserValues {
    pub(crate) values: Map,
    pub(crate) files: Vec<ValuesFile>,
    /// False if one of them could not be read.
    pub(crate) is_complete: bool,
}

pub(crate) struct Merged {
    /// For the templates, which may change it.
    pub(crate) values: Map,
    pub(crate) snapshot: Value,
}

/// Holds the limits on merging.
pub(crate) struct Merger {
    budget: Budget,
    chart_count: usize,
}

type Result<T> = std::result::Result<T, Box<Fault>>;

impl Default for Merger {
    fn default() -> Self {
        Self {
            budget: Budget::new(MAX_MERGED_VALUES),
            chart_count: 0,
        }
    }
}

impl Merger {
    /// Also gives the subcharts of `root` their aliases, and drops those that are switched off.
    pub(crate) fn merge(&mut self, root: &mut Chart, user: &Map, faults: &mut Vec<Fault>) -> Option<Merged> {
        let merged = self.try_merge(root, user, faults);
        let report = |mut fault: Box<Fault>| {
            fault.span.get_or_insert(root.place);
            faults.push(*fault);
        };
        merged.map_err(report).ok()
    }

    fn try_merge(&mut self, root: &mut Chart, user: &Map, faults: &mut Vec<Fault>) -> Result<Merged> {
        self.chart_count = root.count();
        let switches = SwitchKeys::of(root);
        self.choose_subcharts(root, user, "", &switches, faults)?;
        self.import_values(root)?;
        let values = self.coalesced(root, user, Nulls::Delete)?;
        let snapshot = self.copy(&values)?.into();
        Ok(Merged { values, snapshot })
    }

    fn copy(&mut self, map: &Map) -> Result<Map> {
        let copy = Value::from(map.clone())
            .deep_copy(&mut self.budget)
            .map_err(|_| too_large())?;
        Ok(copy.as_map().cloned().unwrap_or_default())
    }
}

fn too_large() -> Box<Fault> {
    Box::new(Fault::new(Problem::TooLarge, None))
}

pub(crate) fn user_values(
    tree: &FileTree,
    options: &Options,
    cache: &Cache,
    merger: &mut Merger,
    faults: &mut Vec<Fault>,
) -> UserValues {
    let first_fault = faults.len();
    let mut values = Map::default();
    let mut files = Vec::new();
    for path in &options.values_files {
        let Some(file) = tree.file(path) else {
            faults.push(Fault::new(Problem::MissingValuesFile(path.clone()), None));
            continue;
        };
        match cache.source(file).data() {
            Ok(data) => files.push(ValuesFile {
                file: file.id,
                path: ValuePath::default(),
                is_users: true,
                values: data.clone(),
            }),
            Err(fault) => faults.push(fault.clone()),
        }
    }
    for map in files.iter().filter_map(|file| file.values.as_map()) {
        values = overlaid(&values, map);
    }
    // The cache shares the maps of the files, and `--set` changes them.
    let values = merger
        .copy(&values)
        .map_err(|fault| faults.push(*fault))
        .unwrap_or_default();
    for (arguments, typing) in [(&options.set, Typing::Guess), (&options.set_string, Typing::Strings)] {
        for argument in arguments {
            if let Err(problem) = set::apply(argument, &values, typing) {
                let argument = argument.clone();
                faults.push(Fault::new(Problem::Set { argument, problem }, None));
            }
        }
    }
    UserValues {
        values,
        files,
        is_complete: faults.len() == first_fault,
    }
}

/// `base` with `top` laid over it, map by map. Neither changes.
pub(crate) fn overlaid(base: &Map, top: &Map) -> Map {
    let mut entries = base.entries().to_vec();
    for entry in top.entries().iter() {
        let below = base.get(entry.key.bytes());
        let value = match (below.as_ref().and_then(Value::as_map), entry.value.as_map()) {
            (Some(below), Some(above)) => Value::new(Value::from(overlaid(below, above)).data, entry.value.origin),
            _ => entry.value.clone(),
        };
        entries.push(Entry::new(entry.key.clone(), value));
    }
    Map::new(base.go_type(), entries)
}
