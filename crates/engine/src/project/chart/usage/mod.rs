//! Works out from the syntax trees which values a chart may read, whichever branches run.
//!
//! A `Walker` goes through the templates as if to run them, but takes every branch and has a [`Symbol`] in place of
//! each value. It notes what is read in a [`KeyTree`]. Where it loses track of a value, all of that counts as read.

mod expression;
mod functions;
mod key_tree;
mod scope;
mod symbol;
mod walker;

use manifix_helm::template::{ReadKind, Segment};
use manifix_helm::{ChartInfo, Rendering};

pub(super) use key_tree::{KeyTree, Reach, Shape};
pub(super) use scope::Scope;
pub(super) use symbol::{KeyPath, Step, Symbol};
pub(super) use walker::Walker;

/// The key whose values Helm hands down to every subchart.
pub(super) const GLOBAL: &str = "global";

/// What a chart does with its values.
pub(super) struct Usage {
    pub(super) keys: KeyTree,
    /// False if a template does not parse or a limit was met, so that the chart may read keys that `keys` lacks.
    pub(super) is_complete: bool,
}

impl Usage {
    /// `renderings` are of one chart, with different values.
    pub(super) fn of(renderings: &[&Rendering]) -> Self {
        let mut keys = KeyTree::default();
        let mut is_complete = true;
        let mut charts: Vec<&ChartInfo> = Vec::new();
        for &rendering in renderings {
            let mut walker = Walker::new(rendering, keys);
            for (index, chart) in rendering.charts.iter().enumerate() {
                if !charts.iter().any(|known| known.path == chart.path) {
                    charts.push(chart);
                    walker.walk_chart(index);
                }
            }
            walker.walk_strings_in(&rendering.values);
            is_complete &= walker.is_complete;
            keys = walker.keys;
            add_actual_reads(&mut keys, rendering);
        }
        for chart in &charts {
            keys.at_mut(&KeyPath::from(&chart.values_path))
                .add_defaults(&chart.defaults, 0);
            add_dependencies(&mut keys, chart, &charts);
        }
        // A chart comes after its parent, so this carries a global up through every level.
        for chart in charts.iter().rev() {
            hand_up_globals(&mut keys, &KeyPath::from(&chart.values_path));
        }
        Self { keys, is_complete }
    }
}

/// These also hold the keys whose names are computed.
fn add_actual_reads(keys: &mut KeyTree, rendering: &Rendering) {
    for read in rendering.reads.iter() {
        let path = KeyPath::from(&read.path);
        match read.kind {
            ReadKind::Found | ReadKind::Absent => keys.add_read(&path, Reach::Named),
            ReadKind::Keys => keys.add_read(&path.each(), Reach::Named),
            ReadKind::Whole => keys.add_read(&path, Reach::Whole),
        };
    }
}

/// `present` are the charts that some rendering has switched on.
fn add_dependencies(keys: &mut KeyTree, chart: &ChartInfo, present: &[&ChartInfo]) {
    let own_path = KeyPath::from(&chart.values_path);
    for dependency in &chart.dependencies {
        for condition in &dependency.conditions {
            let path = condition.split('.').fold(own_path.clone(), |path, key| path.key(key));
            keys.add_read(&path, Reach::Named).is_condition = true;
        }
        for tag in &dependency.tags {
            keys.add_read(&KeyPath::default().key("tags").key(tag), Reach::Named);
        }

        let mut values_path = chart.values_path.clone();
        values_path.0.push(Segment::Key(dependency.name.clone()));
        if present.iter().any(|other| other.values_path == values_path) {
            keys.add_read(&own_path.key(&dependency.name), Reach::Named);
        } else {
            keys.add_read(&own_path.key(&dependency.name), Reach::AbsentSubchart);
            keys.add_read(&own_path.key(GLOBAL), Reach::AbsentSubchart);
        }
    }
}

fn hand_up_globals(keys: &mut KeyTree, subchart: &KeyPath) {
    let Some(parent) = subchart.parent() else { return };
    let own = keys.at_mut(subchart);
    let Some(mut globals) = own.key(GLOBAL).cloned() else {
        return;
    };
    // Whatever gets all of the subchart's values gets its globals too.
    globals.reach = globals.reach.max(own.reach);
    let inherited = keys.add_read(&parent.key(GLOBAL), Reach::Named);
    inherited.merge(&globals);
}
