//! Runs the macros that loop over a list or a map.

use std::collections::BTreeMap;

use super::{Evaluator, Vote};
use crate::Value;
use crate::error::Failure;
use crate::library::{Outcome, lists};
use crate::syntax::{Connective, Loop, LoopKind};
use crate::value::Key;

/// What the server's own steps cost in each round of a loop.
const COST_OF_ROUND: usize = 3;

/// The values of a loop's variables in one round. A lone variable takes the first.
type Round = [Value; 2];

impl<'a> Evaluator<'a> {
    pub(super) fn comprehension(&mut self, each: &'a Loop) -> Outcome {
        let range = self.evaluate(&each.range)?;
        let rounds: Box<dyn Iterator<Item = Round>> = match &range {
            Value::List(list) if each.variables.len() == 1 => {
                Box::new(list.items.iter().map(|item| [item.clone(), Value::Null]))
            }
            Value::List(list) => {
                let indexed = list.items.iter().enumerate();
                Box::new(indexed.map(|(index, item)| [Value::count(index), item.clone()]))
            }
            Value::Map(map) => Box::new(map.entries.iter().map(|(key, value)| [key.to_value(), value.clone()])),
            _ => return Err(Failure::no_overload("all")),
        };
        let connective = match each.kind {
            LoopKind::All => Connective::And,
            LoopKind::Exists => Connective::Or,
            _ => return self.collect(each, rounds),
        };
        let mut vote = Vote::new(connective);
        for round in rounds {
            let condition = self.in_round(each, &round, |this| this.condition(&each.body));
            if let Some(outcome) = vote.count(condition) {
                return outcome;
            }
        }
        vote.finish()
    }

    /// Runs a loop that visits every member, and fails as soon as one of them does.
    fn collect(&mut self, each: &'a Loop, rounds: impl Iterator<Item = Round>) -> Outcome {
        // For each round that passes the filter, the value of the first variable and that of the body.
        let mut results = Vec::new();
        for round in rounds {
            if let Some(result) = self.in_round(each, &round, |this| this.filtered_body(each))? {
                let [first, _] = round;
                results.push((first, result));
            }
        }
        let results = results.into_iter();
        match each.kind {
            LoopKind::Map => Ok(Value::list(results.map(|(_, result)| result))),
            LoopKind::ExistsOne => Ok(Value::Bool(results.count() == 1)),
            LoopKind::SortBy => lists::sorted_by_keys(results.collect(), self.budget),
            LoopKind::TransformMap => {
                let entries = results.filter_map(|(key, result)| Some((Key::of(&key)?, result)));
                Ok(Value::map(entries.collect()))
            }
            LoopKind::TransformMapEntry => self.merge(results.map(|(_, result)| result)),
            _ => Ok(Value::list(results.map(|(first, _)| first))),
        }
    }

    /// `None` if the round is left out: by a filter, or by a body that is itself a condition.
    fn filtered_body(&mut self, each: &'a Loop) -> Result<Option<Value>, Failure> {
        if let LoopKind::Filter | LoopKind::ExistsOne = each.kind {
            return Ok(self.condition(&each.body)?.then_some(Value::Bool(true)));
        }
        if let Some(filter) = &each.filter
            && !self.condition(filter)?
        {
            return Ok(None);
        }
        self.evaluate(&each.body).map(Some)
    }

    fn merge(&mut self, maps: impl Iterator<Item = Value>) -> Outcome {
        let mut merged = BTreeMap::new();
        for map in maps {
            let Value::Map(map) = map else {
                return Err(Failure::no_overload("transformMapEntry"));
            };
            self.budget.spend(map.entries.len())?;
            for (key, value) in &map.entries {
                if merged.insert(key.clone(), value.clone()).is_some() {
                    return Err(Failure::bad_argument("transformMapEntry"));
                }
            }
        }
        Ok(Value::map(merged))
    }

    fn in_round<T>(
        &mut self,
        each: &'a Loop,
        round: &Round,
        run: impl FnOnce(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.budget.spend(COST_OF_ROUND)?;
        let outer_count = self.variables.len();
        for (variable, value) in each.variables.iter().zip(round) {
            self.variables.push((variable, value.clone()));
        }
        let result = run(self);
        self.variables.truncate(outer_count);
        result
    }
}
