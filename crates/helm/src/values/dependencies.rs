//! Applies what `Chart.yaml` says of dependencies: aliases, tags, conditions and imports.

use manifix_sprig::semver;
use manifix_template::{Entry, Map, Text, Value, types};
use rustc_hash::FxHashSet;

use super::coalesce::{GLOBAL, Nulls, fill};
use super::{Merger, Result, too_large};
use crate::chart::{Chart, Dependency};
use crate::limits::{MAX_CHARTS, MAX_KEY_PARTS};
use crate::{Fault, Problem};

/// Each key that may be on the way to a condition or a tag. No other value bears on which subcharts are switched on.
pub(super) struct SwitchKeys(FxHashSet<Text>);

impl SwitchKeys {
    pub(super) fn of(root: &Chart) -> Self {
        let mut keys = FxHashSet::from_iter(["tags", GLOBAL].map(Text::from));
        let mut pending = vec![root];
        while let Some(chart) = pending.pop() {
            let aliases = chart.dependencies.iter().map(|dependency| &dependency.name);
            for name in aliases.chain([&chart.name]) {
                keys.insert(name.clone());
                keys.extend(name.as_str().split('.').map(Text::from));
            }
            for dependency in &chart.dependencies {
                keys.extend(dependency.conditions().flat_map(|path| path.split('.')).map(Text::from));
            }
            pending.extend(&chart.subcharts);
        }
        Self(keys)
    }
}

impl Merger {
    /// `prefix` is the path to the chart's values, with a dot after it. It is empty for the root.
    pub(super) fn choose_subcharts(
        &mut self,
        chart: &mut Chart,
        given: &Map,
        prefix: &str,
        switches: &SwitchKeys,
        faults: &mut Vec<Fault>,
    ) -> Result<()> {
        if chart.dependencies.is_empty() {
            return Ok(());
        }
        let is_there = |dependency: &&Dependency| chart.subcharts.iter().any(|subchart| dependency.names(subchart));
        chart.missing = chart
            .dependencies
            .iter()
            .filter(|dependency| !is_there(dependency))
            .cloned()
            .collect();
        self.apply_aliases(chart)?;

        let values = Value::from(self.coalesced_in_part(chart, given, &|key| switches.0.contains(key))?);
        for dependency in &chart.missing {
            let problem = Problem::MissingDependency {
                name: dependency.chart_name.clone(),
                is_direct: prefix.is_empty(),
                is_enabled: dependency.is_enabled(&values, prefix),
            };
            faults.push(Fault::new(problem, dependency.span.or(Some(chart.place))));
        }
        let listed = std::mem::take(&mut chart.dependencies).into_iter();
        let (enabled, disabled): (Vec<_>, Vec<_>) =
            listed.partition(|dependency| dependency.is_enabled(&values, prefix));
        chart.dependencies = enabled;
        chart
            .subcharts
            .retain(|subchart| disabled.iter().all(|dependency| dependency.name != subchart.name));

        let values = values.as_map().cloned().unwrap_or_default();
        for subchart in &mut chart.subcharts {
            let prefix = format!("{prefix}{}.", subchart.name);
            self.choose_subcharts(subchart, &values, &prefix, switches, faults)?;
        }
        Ok(())
    }

    /// Leaves the subcharts that no dependency asks for, and then one for each dependency.
    fn apply_aliases(&mut self, chart: &mut Chart) -> Result<()> {
        let loaded = std::mem::take(&mut chart.subcharts);
        let is_asked_for = |subchart: &Chart| chart.dependencies.iter().any(|dependency| dependency.accepts(subchart));
        let mut subcharts = Vec::from_iter(loaded.iter().filter(|subchart| !is_asked_for(subchart)).cloned());
        for dependency in &chart.dependencies {
            let Some(original) = loaded.iter().find(|subchart| dependency.accepts(subchart)) else {
                continue;
            };
            if dependency.name != original.name {
                self.chart_count += original.count();
            }
            if self.chart_count > MAX_CHARTS {
                return Err(too_large());
            }
            let mut subchart = original.clone();
            subchart.name = dependency.name.clone();
            subchart.place_at(dependency.span.unwrap_or(chart.place));
            subcharts.push(subchart);
        }
        chart.subcharts = subcharts;
        Ok(())
    }

    /// Makes the defaults of each chart with dependencies hold those of its subcharts, and what it imports from them.
    pub(super) fn import_values(&mut self, chart: &mut Chart) -> Result<()> {
        for subchart in &mut chart.subcharts {
            self.import_values(subchart)?;
        }
        if chart.dependencies.is_empty() {
            return Ok(());
        }
        let values = self.coalesced(chart, &Map::default(), Nulls::Keep)?;
        let imported = Map::default();
        for dependency in &chart.dependencies {
            for import in &dependency.imports {
                let child = at(&values.clone().into(), &format!("{}.{}", dependency.name, import.child));
                if let Some(child) = child.as_ref().and_then(Value::as_map) {
                    fill(&imported, &nested(&import.parent, self.copy(child)?)?, Nulls::Keep);
                }
            }
        }
        // Subcharts share some of their globals, and an import must reach only one of them.
        chart.defaults = if imported.is_empty() {
            values
        } else {
            self.copy(&values)?
        };
        fill(&chart.defaults, &imported, Nulls::Keep);
        Ok(())
    }
}

/// The value under keys that are joined by dots.
fn at(values: &Value, path: &str) -> Option<Value> {
    path.split('.').try_fold(values.clone(), |value, key| value.get(key))
}

/// A map that has `map` at `path`.
fn nested(path: &str, map: Map) -> Result<Map> {
    if path == "." {
        return Ok(map);
    }
    if path.split('.').count() > MAX_KEY_PARTS {
        return Err(too_large());
    }
    let wrap = |inner: Map, key: &str| Map::new(&types::MAP, vec![Entry::new(key, inner)]);
    Ok(path.rsplit('.').fold(map, wrap))
}

impl Dependency {
    fn names(&self, chart: &Chart) -> bool {
        chart.name.bytes() == self.chart_name.as_bytes()
    }

    fn accepts(&self, chart: &Chart) -> bool {
        self.names(chart) && semver::is_in_range(&self.version, &chart.files.metadata.text("Version"))
    }

    pub(crate) fn conditions(&self) -> impl Iterator<Item = &str> {
        self.condition.trim().split(',').filter(|path| !path.is_empty())
    }

    /// The first condition that is a boolean decides. Without one, it is off only if its tags say so and none says on.
    fn is_enabled(&self, values: &Value, prefix: &str) -> bool {
        let mut conditions = self.conditions();
        if let Some(decision) = conditions.find_map(|path| at(values, &format!("{prefix}{path}"))?.as_bool()) {
            return decision;
        }
        let switches = Vec::from_iter(
            self.tags
                .iter()
                .filter_map(|tag| values.get("tags")?.get(tag)?.as_bool()),
        );
        switches.is_empty() || switches.contains(&true)
    }
}
