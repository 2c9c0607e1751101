//! Finds the overloads that fit a call.

use super::{Checked, Checker};
use crate::Type;
use crate::error::{Error, ErrorKind};
use crate::signatures::{self, Overload, TYPE_PARAMETERS};
use crate::syntax::{Call, Kind, MACROS};

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, call: &'a Call, id: usize) -> Checked {
        if let Some(error) = self.misspelt_function_of_namespace(call) {
            return Err(error);
        }
        let mut found = Vec::new();
        for argument in &call.arguments {
            found.push(self.check(argument)?);
        }
        let mut result = None;
        for overload in self.overloads_named(&call.function.text) {
            if overload.since <= self.environment.release
                && let Some(returned) = self.apply(overload, call, &found)
            {
                self.annotations.overloads[id].push(overload);
                result = match result {
                    Some(Type::Any) => Some(Type::Any),
                    Some(earlier) if earlier != returned => Some(Type::Dyn),
                    _ => Some(returned),
                };
            }
        }
        result.ok_or_else(|| Error::new(call.function.span, self.why_none_fits(call, &found)))
    }

    fn overloads_named(&self, function: &str) -> impl Iterator<Item = &'static Overload> + use<'a> {
        let environment = self.environment;
        let overloads = signatures::overloads(function).iter();
        overloads.filter(move |overload| overload.belongs_to(environment))
    }

    /// The type of the result, if `overload` takes arguments of the types that were `found`.
    fn apply(&mut self, overload: &Overload, call: &Call, found: &[Type]) -> Option<Type> {
        if overload.is_method != call.is_method || overload.parameters.len() != found.len() {
            return None;
        }
        let first_variable = self.inference.reserve(TYPE_PARAMETERS);
        let parameters = overload.parameters.iter();
        let expected: Vec<_> = parameters.map(|ty| instantiate(ty, first_variable)).collect();
        let fits = self.inference.unify_all(found, &expected);
        fits.then(|| self.inference.resolve(&instantiate(&overload.result, first_variable)))
    }

    fn why_none_fits(&mut self, call: &Call, found: &[Type]) -> ErrorKind {
        let function = &call.function.text;
        let mut signatures = Vec::new();
        for overload in self.overloads_named(function) {
            if self.apply(overload, call, found).is_some() {
                return ErrorKind::TooNew { since: overload.since };
            }
            // A signature that stands for several types would only puzzle.
            let is_generic = overload
                .written
                .split(|c: char| !c.is_alphabetic())
                .any(|word| word == "T");
            if !is_generic && !signatures.contains(&overload.written) {
                signatures.push(overload.written);
            }
        }
        if self.overloads_named(function).next().is_none() {
            let known = self.functions(call.is_method);
            return ErrorKind::UnknownFunction { known };
        }
        if self.overloads_named(function).count() > signatures.len() {
            signatures.clear();
        }
        ErrorKind::NoOverload {
            function: function.clone(),
            is_method: call.is_method,
            found: found.iter().map(Type::to_string).collect(),
            signatures,
        }
    }

    /// In `sets.contain(a, b)`, the fault is the function, and not that there is no variable `sets`.
    fn misspelt_function_of_namespace(&self, call: &Call) -> Option<Error> {
        let receiver = call.arguments.first().filter(|_| call.is_method)?;
        let Kind::Name(name) = &receiver.kind else {
            return None;
        };
        let is_local = self.locals.iter().any(|(local, _)| local == name);
        if is_local || self.environment.variable(name).is_some() {
            return None;
        }
        let mut known = self.functions(false);
        known.retain(|function| function.split_once('.').is_some_and(|(namespace, _)| namespace == name));
        let span = receiver.span.cover(call.function.span);
        (!known.is_empty()).then(|| Error::new(span, ErrorKind::UnknownFunction { known }))
    }

    /// The names of the methods, or of the functions that take no receiver.
    pub(super) fn functions(&self, is_method: bool) -> Vec<&'static str> {
        let is_available = |overload: &Overload| {
            overload.is_method == is_method
                && overload.belongs_to(self.environment)
                && overload.since <= self.environment.release
        };
        let mut names = if is_method { MACROS.to_vec() } else { vec!["has"] };
        for (name, overloads) in signatures::all() {
            if overloads.iter().any(is_available) {
                names.push(name);
            }
        }
        names
    }
}

/// A type of a signature, with its `A` and `B` renumbered from `first_variable`.
fn instantiate(ty: &Type, first_variable: usize) -> Type {
    match ty {
        Type::Variable(index) => Type::Variable(first_variable + index),
        _ => ty.map_parameters(|parameter| instantiate(parameter, first_variable)),
    }
}
