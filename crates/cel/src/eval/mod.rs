//! Runs a program by walking its tree.

mod budget;
mod loops;

use std::collections::BTreeMap;

pub use budget::Budget;

use crate::error::Failure;
use crate::library::{self, Invocation, Outcome};
use crate::syntax::{Binding, BindingKind, Call, Connective, Element, Expr, Kind, Select, SelectMode};
use crate::value::Key;
use crate::{Program, Value};

impl Program {
    /// Runs it with these values for the variables of its environment.
    pub fn evaluate(&self, variables: &[(&str, &Value)], budget: &mut Budget) -> Result<Value, Failure> {
        budget.start_program();
        let mut evaluator = Evaluator {
            program: self,
            variables: variables.iter().map(|&(name, value)| (name, value.clone())).collect(),
            budget,
        };
        evaluator.evaluate(&self.root)
    }
}

struct Evaluator<'a> {
    program: &'a Program,
    /// The innermost come last.
    variables: Vec<(&'a str, Value)>,
    budget: &'a mut Budget,
}

impl<'a> Evaluator<'a> {
    fn evaluate(&mut self, expr: &'a Expr) -> Outcome {
        if let Kind::Literal(value) = &expr.kind {
            self.budget.spend_steps(1)?;
            return Ok(value.clone());
        }
        self.budget.spend(1)?;
        match &expr.kind {
            Kind::Name(name) => self.name(name),
            Kind::Select(select) => self.select(select),
            Kind::Call(call) => self.call(call, expr),
            Kind::Logic(connective, operands) => self.logic(*connective, operands),
            Kind::List(items) => self.list(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Loop(each) => self.comprehension(each),
            Kind::Binding(binding) => self.binding(binding),
            Kind::Literal(_) | Kind::Struct(..) => Err(Failure::Unsupported),
        }
    }

    fn condition(&mut self, expr: &'a Expr) -> Result<bool, Failure> {
        match self.evaluate(expr)? {
            Value::Bool(holds) => Ok(holds),
            _ => Err(Failure::no_overload("bool")),
        }
    }

    fn name(&self, name: &str) -> Outcome {
        match self.variables.iter().rfind(|(variable, _)| *variable == name) {
            Some((_, value)) => Ok(value.clone()),
            None if self.program.environment.variable(name).is_some() => Err(Failure::Unsupported),
            None => Ok(Value::Type(name.into())),
        }
    }

    fn select(&mut self, select: &'a Select) -> Outcome {
        let operand = self.evaluate(&select.operand)?;
        let name = Value::string(&select.field.text);
        match select.mode {
            SelectMode::Plain => library::operators::index(&operand, &name),
            SelectMode::Optional => library::operators::find(&operand, &name).map(Value::optional),
            SelectMode::Presence => library::operators::find(&operand, &name).map(|found| Value::Bool(found.is_some())),
        }
    }

    fn call(&mut self, call: &'a Call, expr: &Expr) -> Outcome {
        let function = call.function.text.as_str();
        match (function, call.arguments.as_slice()) {
            ("?:", [condition, if_true, if_false]) => {
                let chosen = if self.condition(condition)? { if_true } else { if_false };
                self.evaluate(chosen)
            }
            ("or" | "orValue", [optional, fallback]) => match self.evaluate(optional)? {
                Value::Optional(None) => self.evaluate(fallback),
                Value::Optional(Some(value)) if function == "orValue" => Ok(value.as_ref().clone()),
                present @ Value::Optional(_) => Ok(present),
                _ => Err(Failure::no_overload(function)),
            },
            (_, written) => {
                let mut arguments = Vec::with_capacity(written.len());
                for argument in written {
                    arguments.push(self.evaluate(argument)?);
                }
                library::call(&mut Invocation {
                    function,
                    arguments: &arguments,
                    result_type: self.program.annotations.type_of(expr),
                    budget: self.budget,
                })
            }
        }
    }

    fn logic(&mut self, connective: Connective, operands: &'a [Expr]) -> Outcome {
        let mut vote = Vote::new(connective);
        for operand in operands {
            if let Some(outcome) = vote.count(self.condition(operand)) {
                return outcome;
            }
        }
        vote.finish()
    }

    /// `None` for an optional element that has no value.
    fn element(&mut self, element: &'a Element) -> Result<Option<Value>, Failure> {
        let value = self.evaluate(&element.value)?;
        if element.is_optional {
            content_of(value)
        } else {
            Ok(Some(value))
        }
    }

    fn list(&mut self, elements: &'a [Element]) -> Outcome {
        let mut items = Vec::new();
        for element in elements {
            items.extend(self.element(element)?);
        }
        Ok(Value::list(items))
    }

    fn map(&mut self, written: &'a [(Expr, Element)]) -> Outcome {
        let mut entries = BTreeMap::new();
        for (key, element) in written {
            let key = Key::of(&self.evaluate(key)?).ok_or(Failure::Unsupported)?;
            match self.element(element)? {
                Some(value) => entries.insert(key, value),
                None => entries.remove(&key),
            };
        }
        Ok(Value::map(entries))
    }

    fn binding(&mut self, binding: &'a Binding) -> Outcome {
        let mut value = self.evaluate(&binding.value)?;
        if binding.kind != BindingKind::Bind {
            let Some(content) = content_of(value)? else {
                return Ok(Value::optional(None));
            };
            value = content;
        }
        self.variables.push((&binding.variable, value));
        let outcome = self.evaluate(&binding.body);
        self.variables.pop();
        match binding.kind {
            BindingKind::OptMap => Ok(Value::optional(Some(outcome?))),
            BindingKind::Bind | BindingKind::OptFlatMap => outcome,
        }
    }
}

fn content_of(optional: Value) -> Result<Option<Value>, Failure> {
    match optional {
        Value::Optional(content) => Ok(content.as_deref().cloned()),
        _ => Err(Failure::no_overload("value")),
    }
}

/// Joins conditions by `&&` or `||`. One that decides the answer outweighs failures, before it or after it.
struct Vote {
    deciding: bool,
    failure: Option<Failure>,
}

impl Vote {
    fn new(connective: Connective) -> Self {
        Self {
            deciding: connective == Connective::Or,
            failure: None,
        }
    }

    /// The outcome, if this condition settles it.
    fn count(&mut self, condition: Result<bool, Failure>) -> Option<Outcome> {
        match condition {
            Ok(holds) if holds == self.deciding => return Some(Ok(Value::Bool(holds))),
            Ok(_) => {}
            Err(Failure::OverBudget) => return Some(Err(Failure::OverBudget)),
            // On the server this one might have decided, so no other failure can be held against the value.
            Err(Failure::Unsupported) => self.failure = Some(Failure::Unsupported),
            Err(failure) => _ = self.failure.get_or_insert(failure),
        }
        None
    }

    fn finish(self) -> Outcome {
        self.failure.map_or(Ok(Value::Bool(!self.deciding)), Err)
    }
}
