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
use manifix_helm::{ChartInfo, RenderedTemplate, Rendering};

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
            for template in templates_not_in(renderings[..index].first().copied(), rendering) {
                add_actual_reads(&mut keys, template);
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
        let of_earlier = keys_of_edited(earlier, later);
        of_earlier.is_some() && of_earlier == keys_of_edited(later, earlier)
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

/// The keys that are read by the templates which are not the same in `others`. `None` if that cannot be told.
fn keys_of_edited(renderings: &[&Rendering], others: &[&Rendering]) -> Option<Vec<KeyTree>> {
    let mut trees = Vec::new();
    for group in by_charts(renderings) {
        let rendering = renderings[group[0]];
        let mut walker = Walker::new(rendering, KeyTree::default());
        for (source, other) in rendering.sources.iter().zip(&others[group[0]].sources) {
            if Arc::ptr_eq(&source.syntax, &other.syntax) {
                continue;
            }
            // Any template may call a helper.
            if !source.syntax.definitions.is_empty() {
                return None;
            }
            walker.walk_source(source);
        }
        trees.push(walker.is_complete.then_some(walker.keys)?);
    }
    let mut actual = KeyTree::default();
    for (rendering, other) in renderings.iter().zip(others) {
        for template in templates_not_in(Some(other), rendering) {
            add_actual_reads(&mut actual, template);
        }
    }
    trees.push(actual);
    Some(trees)
}

/// Leaves out the templates of `rendering` that one of the two has taken over from the other.
fn templates_not_in<'r>(
    other: Option<&'r Rendering>,
    rendering: &'r Rendering,
) -> impl Iterator<Item = &'r RenderedTemplate> {
    let own = rendering.templates.iter().enumerate();
    own.filter_map(move |(index, template)| {
        let counterpart = other.and_then(|other| other.templates.get(index));
        let is_shared = counterpart.is_some_and(|counterpart| counterpart.output.is_same(&template.output));
        (!is_shared).then_some(template)
    })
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
