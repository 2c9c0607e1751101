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

use std::sync::Arc;

use manifix_helm::template::{ReadKind, Segment};
use manifix_helm::{ChartInfo, RenderedTemplate, Rendering, TemplateSource};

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
        for group in by_charts(renderings) {
            let first = renderings[group[0]];
            let mut walker = Walker::new(first, keys);
            for (index, chart) in first.charts.iter().enumerate() {
                if !charts.iter().any(|known| known.path == chart.path) {
                    charts.push(chart);
                    walker.walk_chart(index);
                }
            }
            walker.walk_strings_in_defaults();
            for index in group {
                walker.walk_strings_in(&renderings[index].values);
            }
            is_complete &= walker.is_complete;
            keys = walker.keys;
        }
        for (index, rendering) in renderings.iter().enumerate() {
            for template in &rendering.templates {
                let in_first = renderings[..index]
                    .first()
                    .and_then(|first| first.template(&template.name));
                if !in_first.is_some_and(|other| other.has_same_reads(template)) {
                    add_actual_reads(&mut keys, template);
                }
            }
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

    /// Whether [`Self::of`] is sure to give the same for both. This walks only the templates that differ.
    pub(super) fn is_same(earlier: &[&Rendering], later: &[&Rendering]) -> bool {
        let mut pairs = earlier.iter().zip(later);
        if earlier.len() != later.len() || !pairs.all(|(earlier, later)| earlier.has_same_release(later)) {
            return false;
        }
        if !by_charts(later)
            .iter()
            .all(|group| have_same_walks(earlier[group[0]], later[group[0]]))
        {
            return false;
        }
        let (mut old_reads, mut new_reads) = (KeyTree::default(), KeyTree::default());
        for (&earlier, &later) in earlier.iter().zip(later) {
            for (old, new) in earlier.templates.iter().zip(&later.templates) {
                if !old.has_same_reads(new) {
                    add_actual_reads(&mut old_reads, old);
                    add_actual_reads(&mut new_reads, new);
                }
            }
        }
        old_reads == new_reads
    }
}

/// The indexes of the renderings, grouped by the subcharts that are switched on, and thus by the helpers that exist.
fn by_charts(renderings: &[&Rendering]) -> Vec<Vec<usize>> {
    let paths = |index: usize| renderings[index].charts.iter().map(|chart| &chart.path);
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for index in 0..renderings.len() {
        match groups.iter_mut().find(|group| paths(group[0]).eq(paths(index))) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

/// Whether the templates that were edited still read the same keys, and hand the same to each helper.
fn have_same_walks(earlier: &Rendering, later: &Rendering) -> bool {
    let pairs = earlier.sources.iter().zip(&later.sources);
    let edited = Vec::from_iter(pairs.filter(|(old, new)| !Arc::ptr_eq(&old.syntax, &new.syntax)));
    // Any template may call a helper.
    let has_helpers = |source: &TemplateSource| !source.syntax.definitions.is_empty();
    if edited.iter().any(|(old, new)| has_helpers(old) || has_helpers(new)) {
        return false;
    }
    let [mut before, mut after] = [earlier, later].map(|rendering| Walker::new(rendering, KeyTree::default()));
    before.enters_helpers = false;
    after.enters_helpers = false;
    for (old, new) in edited {
        before.walk_source(old);
        after.walk_source(new);
    }
    before.is_complete && after.is_complete && before.keys == after.keys && before.calls == after.calls
}

/// These also hold the keys whose names are computed.
fn add_actual_reads(keys: &mut KeyTree, template: &RenderedTemplate) {
    let mut path = Vec::new();
    for read in template.reads() {
        read.write_keys(&mut path);
        match read.kind {
            ReadKind::Found | ReadKind::Absent => keys.add_actual_read(&path, Reach::Named),
            ReadKind::Whole => keys.add_actual_read(&path, Reach::Whole),
            ReadKind::Keys => {
                path.push(None);
                keys.add_actual_read(&path, Reach::Named);
            }
        }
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
