//! The cost of loops and bindings. The server expands each into steps on an accumulator, which have their price too.

use manifix_schema::Version;

use super::calls::sorting;
use super::{COST_OF_LIST, COST_OF_MAP, Estimate, Estimator, Local, Members, Step, sum};
use crate::Type;
use crate::syntax::{Binding, BindingKind, Expr, Loop, LoopKind};

/// Reading the accumulator, making a list of one item, and adding the two.
const COST_OF_APPENDING: u64 = 2 + COST_OF_LIST;

/// Before this release, the server takes the list that a loop builds to be endless.
const SIZE_OF_RESULT_SINCE: Version = Version::v1(30);

impl<'a> Estimator<'a> {
    pub(super) fn comprehension(&mut self, each: &'a Loop) -> Estimate {
        let range = self.estimate(&each.range);
        let outer_count = self.locals.len();
        self.push_variables(each, range);
        let filter_cost = each.filter.as_ref().map_or(0, |filter| self.estimate(filter).cost);
        let body = self.estimate(&each.body);
        let item = match each.kind {
            _ if !self.tracks_members() => None,
            LoopKind::Filter => self.size_of_item(each),
            LoopKind::Map => Some(self.size_or_endless(body, &each.body)),
            _ => None,
        };
        self.locals.truncate(outer_count);

        // What the loop costs once, and in each round beside its filter and its body.
        let (once, per_round) = match each.kind {
            LoopKind::All => (1, 3),
            LoopKind::Exists => (1, 4),
            LoopKind::ExistsOne => (2, 2),
            LoopKind::Filter => (1 + COST_OF_LIST, 1 + COST_OF_APPENDING),
            LoopKind::Map => (1 + COST_OF_LIST, COST_OF_APPENDING),
            LoopKind::TransformMap => (1 + COST_OF_MAP, 3),
            LoopKind::TransformMapEntry => (1 + COST_OF_MAP, 2),
            LoopKind::SortBy => (3 + 2 * COST_OF_LIST, COST_OF_APPENDING),
        };
        let rounds = self.size_or_endless(range, &each.range);
        let round_cost = sum([per_round, filter_cost, body.cost]);
        let cost = sum([range.cost, once, rounds.saturating_mul(round_cost)]);
        match each.kind {
            _ if self.release() < SIZE_OF_RESULT_SINCE => Estimate::costing(cost),
            LoopKind::All | LoopKind::Exists | LoopKind::ExistsOne if self.tracks_members() => Estimate::sized(cost, 1),
            LoopKind::SortBy => {
                let sorted = sorting(rounds, self.type_of(&each.body));
                Estimate {
                    cost: cost.saturating_add(sorted.cost),
                    ..sorted
                }
            }
            _ => Estimate {
                members: item.map(|value| Members { key: 1, value }),
                ..Estimate::sized(cost, rounds)
            },
        }
    }

    fn push_variables(&mut self, each: &'a Loop, range: Estimate) {
        let is_list = matches!(self.type_of(&each.range), Type::List(_));
        let key = (
            if is_list { Step::Index } else { Step::Key },
            range.members.map(|members| members.key),
        );
        let value = (Step::Element, range.members.map(|members| members.value));
        let parts = if is_list && each.variables.len() == 1 {
            vec![value]
        } else {
            vec![key, value]
        };
        for (variable, (step, size_as_member)) in each.variables.iter().zip(parts) {
            let (path, pending_step) = if self.tracks_members() {
                (self.paths.append(range.path, step), None)
            } else {
                (range.path, Some(step))
            };
            let estimate = Estimate {
                path,
                size_as_member,
                ..Estimate::default()
            };
            self.locals.push(Local {
                name: variable,
                estimate,
                pending_step,
            });
        }
    }

    /// The size of the variable of the innermost loop, which is `each`.
    fn size_of_item(&mut self, each: &Loop) -> Option<u64> {
        let item = self.locals.last()?.estimate;
        let is_scalar = matches!(self.type_of(&each.range), Type::List(item) if super::is_scalar(item));
        let size = self
            .declared_size(item.path, None)
            .or(is_scalar.then_some(1))
            .or(item.size_as_member);
        Some(size.unwrap_or_else(|| self.endless(&each.range)))
    }

    pub(super) fn binding(&mut self, binding: &'a Binding, expr: &Expr) -> Estimate {
        let value = self.estimate(&binding.value);
        let local = match binding.kind {
            BindingKind::Bind => Estimate {
                size: None,
                size_as_member: self.size(value, &binding.value),
                ..value
            },
            BindingKind::OptMap | BindingKind::OptFlatMap => Estimate::default(),
        };
        self.locals.push(Local {
            name: &binding.variable,
            estimate: local,
            pending_step: None,
        });
        let body = self.estimate(&binding.body);
        let body_size = self.size(body, &binding.body);
        self.locals.pop();

        let cost = sum([COST_OF_LIST, value.cost, body.cost]);
        // An optional is evaluated twice: to see whether it has a value, and to take it.
        let further_cost = match binding.kind {
            BindingKind::Bind => {
                return Estimate {
                    size: body_size,
                    members: body.members,
                    ..Estimate::costing(cost)
                };
            }
            BindingKind::OptMap => value.cost.saturating_add(3),
            BindingKind::OptFlatMap => value.cost.saturating_add(2),
        };
        let size = self.size_or_endless(Estimate::default(), expr);
        Estimate::sized(cost.saturating_add(further_cost), size)
    }
}
