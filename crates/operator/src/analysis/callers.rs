//! Follows a function's parameter back to the arguments that its callers pass.

use std::collections::{BTreeSet, HashMap, HashSet};

use manifix_go::ast::{self, Expression};

use super::{Analysis, Body, TypeName};

/// The calls to each local function, by the index of its body.
pub(super) type Callers<'a> = HashMap<usize, Vec<CallSite<'a>>>;

pub(super) struct CallSite<'a> {
    /// The body that makes the call.
    body: usize,
    call: &'a ast::Call,
}

impl<'a> Analysis<'a> {
    pub(super) fn find_callers(&self) -> Callers<'a> {
        let mut callers = Callers::new();
        for (body, call) in self.calls() {
            if let Some(called) = self.called_body(body, call) {
                let site = CallSite { body: body.index, call };
                callers.entry(called.index).or_default().push(site);
            }
        }
        callers
    }

    /// The types that an object may point to, even where a helper takes it as a `client.Object`.
    /// A `None` among them means that it may also be of an unknown type.
    pub(crate) fn possible_types(&self, body: &Body<'a>, object: &'a Expression) -> Vec<Option<TypeName<'a>>> {
        let pointee_name = |body: &Body<'a>, value| self.type_of(body, value)?.into_pointee()?.name();
        let names = self.evaluate_through_callers(body, object, pointee_name);
        let distinct: BTreeSet<_> = names.into_iter().collect();
        distinct.into_iter().collect()
    }

    /// Evaluates a value. If that gives `None` and the value is a parameter, evaluates each caller's argument in the
    /// same way instead. Returns every answer at which this ends.
    pub(super) fn evaluate_through_callers<T>(
        &self,
        body: &Body<'a>,
        value: &'a Expression,
        evaluate: impl Fn(&Body<'a>, &'a Expression) -> Option<T>,
    ) -> Vec<Option<T>> {
        let mut answers = Vec::new();
        let mut followed_parameters = HashSet::new();
        let mut pending = vec![(body, value)];
        while let Some((body, value)) = pending.pop() {
            if let Some(answer) = evaluate(body, value) {
                answers.push(Some(answer));
                continue;
            }
            let parameter = body.variable(value).and_then(|variable| variable.parameter_index);
            let (Some(parameter), Some(callers)) = (parameter, self.callers.get(&body.index)) else {
                answers.push(None);
                continue;
            };
            let is_new = followed_parameters.insert((body.index, parameter));
            if !is_new {
                continue;
            }
            for caller in callers {
                if let Some(argument) = caller.call.args.get(parameter) {
                    pending.push((&self.bodies[caller.body], argument));
                }
            }
        }
        answers
    }
}
