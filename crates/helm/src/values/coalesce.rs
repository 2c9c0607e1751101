//! Fills in a chart's defaults under the user's values, and hands globals down to subcharts.

use manifix_template::{Data, Entry, Map, Text, Value};

use super::{Merger, Result, too_large};
use crate::chart::Chart;
use crate::{Fault, Problem};

pub(super) const GLOBAL: &str = "global";

type KeyFilter<'a> = &'a dyn Fn(&Text) -> bool;

/// What a null does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nulls {
    /// It removes the default under it, and itself. A null among the defaults is dropped too.
    Delete,
    /// It stays, to have its effect later.
    Keep,
}

impl Merger {
    /// A copy of `given`, with the defaults of `chart` and of its subcharts filled in.
    pub(super) fn coalesced(&mut self, chart: &Chart, given: &Map, nulls: Nulls) -> Result<Map> {
        let values = self.copy(given)?;
        self.coalesce(chart, &values, nulls, &|_| true)?;
        Ok(values)
    }

    /// As [`Self::coalesced`], with only those of each chart's defaults whose top keys are wanted.
    pub(super) fn coalesced_in_part(&mut self, chart: &Chart, given: &Map, is_wanted: KeyFilter) -> Result<Map> {
        let values = self.copy(given)?;
        self.coalesce(chart, &values, Nulls::Delete, is_wanted)?;
        Ok(values)
    }

    fn coalesce(&mut self, chart: &Chart, values: &Map, nulls: Nulls, is_wanted: KeyFilter) -> Result<()> {
        for default in chart
            .defaults
            .entries()
            .iter()
            .filter(|default| is_wanted(&default.key))
        {
            let copy = default.value.deep_copy(&mut self.budget).map_err(|_| too_large())?;
            let default = &Entry::new(default.key.clone(), copy);
            let is_for_subchart = chart.subcharts.iter().any(|subchart| subchart.name == default.key);
            fill_default(values, default, nulls, is_for_subchart);
        }
        for subchart in &chart.subcharts {
            if values.get(subchart.name.bytes()).is_none() {
                values.insert(Entry::new(subchart.name.clone(), Map::default()));
            }
            let value = values.get(subchart.name.bytes()).unwrap_or(Value::NIL);
            let Some(own_values) = value.as_map() else {
                let name = subchart.name.to_string();
                let found = value.kind();
                return Err(Box::new(Fault::new(
                    Problem::SubchartValues { name, found },
                    value.span(),
                )));
            };
            hand_down_globals(values, own_values);
            self.coalesce(subchart, own_values, nulls, is_wanted)?;
        }
        Ok(())
    }
}

fn fill_default(values: &Map, default: &Entry, nulls: Nulls, is_for_subchart: bool) {
    let Some(given) = values.get(default.key.bytes()) else {
        if nulls == Nulls::Delete {
            default.value.as_map().inspect(|map| drop_nulls(map));
        }
        if nulls == Nulls::Keep || !default.value.is_nil() {
            values.insert(default.clone());
        }
        return;
    };
    if given.is_nil() && nulls == Nulls::Delete {
        values.remove(default.key.bytes());
    } else if let (Some(given), Some(defaults)) = (given.as_map(), default.value.as_map()) {
        // A subchart's nulls must last until they meet its own defaults.
        let nulls = if is_for_subchart { Nulls::Keep } else { nulls };
        if nulls == Nulls::Delete {
            drop_nulls(defaults);
        }
        fill(given, defaults, nulls);
    }
}

fn drop_nulls(map: &Map) {
    for entry in map.entries().iter() {
        match &entry.value.data {
            Data::Nil => _ = map.remove(entry.key.bytes()),
            Data::Map(inner) => drop_nulls(inner),
            _ => {}
        }
    }
}

/// Gives `target` each key of `defaults` that it lacks, map by map.
pub(super) fn fill(target: &Map, defaults: &Map, nulls: Nulls) {
    for default in defaults.entries().iter() {
        let Some(given) = target.get(default.key.bytes()) else {
            target.insert(default.clone());
            continue;
        };
        match (&given.data, &default.value.data) {
            (Data::Nil, Data::Nil) => {}
            (Data::Nil, _) if nulls == Nulls::Delete => _ = target.remove(default.key.bytes()),
            (Data::Map(given), Data::Map(defaults)) if !given.is_same(defaults) => fill(given, defaults, nulls),
            _ => {}
        }
    }
}

/// The parent's globals win. As in Helm, only the maps directly under `global` are copied, so deeper ones are shared.
fn hand_down_globals(parent: &Map, child: &Map) {
    let globals_of = |values: &Map| match values.get(GLOBAL) {
        Some(globals) => globals.as_map().cloned(),
        None => Some(Map::default()),
    };
    let (Some(inherited), Some(own)) = (globals_of(parent), globals_of(child)) else {
        return;
    };
    for entry in inherited.entries().iter() {
        let existing = own.get(entry.key.bytes());
        let existing_map = existing.as_ref().and_then(Value::as_map);
        match entry.value.as_map() {
            Some(map) if existing.is_none() || existing_map.is_some() => {
                let copy = map.shallow_copy();
                existing_map.inspect(|existing| fill(&copy, existing, Nulls::Keep));
                own.insert(Entry::new(
                    entry.key.clone(),
                    Value::new(Data::Map(copy), entry.value.origin),
                ));
            }
            None if existing_map.is_none() => own.insert(entry.clone()),
            _ => {}
        }
    }
    if child.get(GLOBAL).is_none() {
        let key = parent.entry(GLOBAL).map_or_else(|| GLOBAL.into(), |entry| entry.key);
        child.insert(Entry::new(key, own));
    }
}
