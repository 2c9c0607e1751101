//! Evaluates pipelines, commands and operands.

use manifix_diagnostic::Span;

use super::{Call, Evaluator, Frame, Slot, Variable};
use crate::function::Body;
use crate::syntax::{Name, Operand, Pipeline, Term};
use crate::{
    Data, Error, Function, IntType, List, Map, Origin, Parameter, Problem, ReadKind, Result, Shape, Site, Text, Value,
    types,
};

/// What a function or a method is called with.
struct Arguments<'t> {
    written: &'t [Operand],
    /// What the command before the `|` gave.
    piped: Option<Value>,
    /// The whole command.
    span: Span,
}

impl Arguments<'_> {
    fn none(span: Span) -> Self {
        Self {
            written: &[],
            piped: None,
            span,
        }
    }

    fn count(&self) -> usize {
        self.written.len() + usize::from(self.piped.is_some())
    }
}

impl Evaluator {
    pub(super) fn pipeline<'t>(&mut self, frame: &mut Frame<'t>, pipeline: &'t Pipeline, dot: &Slot) -> Result<Value> {
        let mut piped = None;
        for command in &pipeline.commands {
            let first = &command.operands[0];
            if matches!(first.term, Term::Nil) {
                return Err(frame.place(Problem::NilAsCommand, first.span));
            }
            let arguments = Arguments {
                written: command.arguments(),
                piped,
                span: command.span,
            };
            piped = Some(self.operand(frame, first, arguments, dot)?.value);
        }
        let value = piped.unwrap_or(Value::NIL);
        for name in &pipeline.variables {
            let slot = Slot::bare(value.clone());
            if pipeline.is_assignment {
                self.assign(frame, name, slot)?;
            } else {
                frame.variables.push(Variable { name: &name.text, slot });
            }
        }
        Ok(value)
    }

    pub(super) fn assign(&mut self, frame: &mut Frame, name: &Name, slot: Slot) -> Result<()> {
        let index = self.variable_index(frame, name)?;
        frame.variables[index].slot = slot;
        Ok(())
    }

    fn variable_index(&mut self, frame: &Frame, name: &Name) -> Result<usize> {
        const VARIABLES_PER_STEP: usize = 32;
        self.budget.spend(frame.variables.len() / VARIABLES_PER_STEP)?;
        let index = frame
            .variables
            .iter()
            .rposition(|variable| *variable.name == *name.text);
        index.ok_or_else(|| frame.place(Problem::UndefinedVariable(name.text.to_string()), name.span))
    }

    /// The `arguments` go to its last field, or to its term if it has no fields.
    fn operand<'t>(
        &mut self,
        frame: &mut Frame<'t>,
        operand: &'t Operand,
        arguments: Arguments<'t>,
        dot: &Slot,
    ) -> Result<Slot> {
        self.budget.spend(1 + operand.fields.len())?;
        if let Term::Function(function) = operand.term
            && operand.fields.is_empty()
        {
            return self.call(frame, function, None, arguments, dot).map(Slot::bare);
        }
        let slot = self.term(frame, operand, dot)?;
        if operand.fields.is_empty() && arguments.count() == 0 {
            return Ok(slot);
        }
        self.fields(frame, operand, slot, arguments, dot)
    }

    fn term<'t>(&mut self, frame: &mut Frame<'t>, operand: &'t Operand, dot: &Slot) -> Result<Slot> {
        let value = match &operand.term {
            Term::Dot => return Ok(dot.clone()),
            Term::Variable(name) => {
                let index = self.variable_index(frame, name)?;
                return Ok(frame.variables[index].slot.clone());
            }
            Term::Nil => Value::NIL,
            Term::Constant(value) => value.clone(),
            Term::Function(function) => self.call(frame, function, None, Arguments::none(operand.span), dot)?,
            Term::UnknownFunction(_) => return Err(Problem::Unparsed.into()),
            Term::Group(pipeline) => {
                self.descend()?;
                let value = self.pipeline(frame, pipeline, dot)?;
                self.depth -= 1;
                value
            }
        };
        Ok(Slot::bare(value))
    }

    fn fields<'t>(
        &mut self,
        frame: &mut Frame<'t>,
        operand: &'t Operand,
        mut slot: Slot,
        arguments: Arguments<'t>,
        dot: &Slot,
    ) -> Result<Slot> {
        for (index, name) in operand.fields.iter().enumerate() {
            if slot.value.is_nil() && !slot.is_in_interface {
                return Ok(slot);
            }
            let Some(method) = method_of(&slot.value, &name.text) else {
                slot = self.field(frame, operand, name, &slot.value)?;
                continue;
            };
            if index + 1 == operand.fields.len() {
                return self
                    .call(frame, method, Some(slot.value), arguments, dot)
                    .map(Slot::bare);
            }
            slot = Slot::bare(self.call(frame, method, Some(slot.value), Arguments::none(operand.span), dot)?);
        }
        if arguments.count() > 0 {
            return Err(frame.place(Problem::NotAFunction(frame.written(operand.span)), operand.span));
        }
        Ok(slot)
    }

    fn field(&mut self, frame: &Frame, operand: &Operand, name: &Name, receiver: &Value) -> Result<Slot> {
        if let Data::Map(map) = &receiver.data {
            if !map.is_struct() {
                let site = || frame.site(Span::new(operand.span.start, name.span.end));
                let (Ok(value) | Err(value)) = self.look_up(map, name.text.as_bytes(), site);
                return Ok(Slot::element(value));
            }
            let is_exported = name.text.starts_with(char::is_uppercase);
            if is_exported && let Some(value) = map.get(&*name.text) {
                return Ok(Slot::bare(value));
            }
        }
        Err(no_such_field(frame, operand, name, receiver))
    }

    /// The value under `key`, or as the error the zero that Go gives for a key that is not there.
    pub(super) fn look_up(
        &mut self,
        map: &Map,
        key: &[u8],
        site: impl Fn() -> Site,
    ) -> std::result::Result<Value, Value> {
        let found = map.get(key);
        let kind = if found.is_some() {
            ReadKind::Found
        } else {
            ReadKind::Absent
        };
        let read = map
            .path()
            .and_then(|_| self.recorder.record(map, key, kind, Some(site())));
        found.ok_or_else(|| {
            let zero = match map.go_type().shape {
                Shape::OfStrings => Data::Str(Text::empty().clone()),
                Shape::OfBytes => Data::Bytes(Text::empty().clone()),
                _ => Data::Nil,
            };
            Value::new(zero, read.map_or(Origin::Unknown, Origin::Absent))
        })
    }

    fn call<'t>(
        &mut self,
        frame: &mut Frame<'t>,
        function: &'static Function,
        receiver: Option<Value>,
        arguments: Arguments<'t>,
        dot: &Slot,
    ) -> Result<Value> {
        let span = arguments.span;
        let values = self.arguments(frame, function, receiver, arguments, dot)?;
        let Body::Plain(run) = function.body else {
            return Ok(values.into_iter().next_back().unwrap_or(Value::NIL));
        };
        let mut call = Call {
            evaluator: self,
            arguments: &values,
            name: function.name,
            site: frame.site(span),
        };
        call.run(run).map_err(|error| frame.place(error, span))
    }

    fn arguments<'t>(
        &mut self,
        frame: &mut Frame<'t>,
        function: &'static Function,
        receiver: Option<Value>,
        arguments: Arguments<'t>,
        dot: &Slot,
    ) -> Result<Vec<Value>> {
        check_count(function, arguments.count()).map_err(|error| frame.place(error, arguments.span))?;
        let mut values = Vec::with_capacity(arguments.count() + 1);
        values.extend(receiver);
        for (index, operand) in arguments.written.iter().enumerate() {
            let slot = self.operand(frame, operand, Arguments::none(operand.span), dot)?;
            let is_constant = matches!(operand.term, Term::Constant(_));
            let value =
                convert(slot, is_constant, function, index).map_err(|error| frame.place(error, operand.span))?;
            let is_decisive = matches!(function.body, Body::StopsAt(truth) if value.is_true() == truth);
            values.push(value);
            if is_decisive {
                return Ok(values);
            }
        }
        if let Some(piped) = arguments.piped {
            let value = convert(Slot::bare(piped), false, function, arguments.written.len());
            values.push(value.map_err(|error| frame.place(error, arguments.span))?);
        }
        Ok(values)
    }
}

fn method_of(receiver: &Value, name: &str) -> Option<&'static Function> {
    match &receiver.data {
        Data::Map(map) => map.go_type().method(name),
        Data::List(list) => list.go_type().method(name),
        _ => None,
    }
}

#[cold]
fn no_such_field(frame: &Frame, operand: &Operand, name: &Name, receiver: &Value) -> Box<Error> {
    let dot_offset = name.span.start - 1;
    let path_end = dot_offset.max(operand.span.start + 1);
    let path = frame.written(Span::new(operand.span.start, path_end));
    let field = name.text.to_string();
    let problem = match receiver.kind() {
        crate::Kind::Nil => Problem::NilPointer { path, field },
        found => Problem::NoField { path, field, found },
    };
    frame.place(problem.blaming(receiver), operand.span)
}

fn check_count(function: &Function, found: usize) -> Result<()> {
    let expected = function.parameters.len();
    let is_variadic = function.variadic.is_some();
    if found == expected || (is_variadic && found > expected) {
        return Ok(());
    }
    let function = function.name;
    let problem = Problem::ArgumentCount {
        function,
        expected,
        is_variadic,
        found,
    };
    Err(problem.into())
}

/// The argument at `index` as its parameter wants it. Only a constant or a bare nil is ever converted.
fn convert(slot: Slot, is_constant: bool, function: &Function, index: usize) -> Result<Value> {
    let declared = function.parameters.get(index).copied();
    let expected = declared.or(function.variadic).unwrap_or(Parameter::Any);
    let Slot { value, is_in_interface } = slot;
    let converted = match (expected, &value.data) {
        (Parameter::Any, _)
        | (Parameter::Str, Data::Str(_))
        | (Parameter::Bool, Data::Bool(_))
        | (Parameter::Int, Data::Int(_, IntType::Int))
        | (Parameter::Float, Data::Float(_)) => return Ok(value),
        (Parameter::Named(name), _) if value.type_name() == name => return Ok(value),
        (Parameter::List, Data::List(list)) if matches!(list.go_type().shape, Shape::OfAny) => return Ok(value),
        (Parameter::Uint32, &Data::Int(number, _)) if is_constant && number >= 0 => return Ok(value),
        (Parameter::Map, Data::Map(map)) if matches!(map.go_type().shape, Shape::OfAny) => {
            Data::Map(map.with_type(&types::MAP))
        }
        (Parameter::Map, Data::Nil) if !is_in_interface => Data::Map(Map::nil(&types::MAP)),
        (Parameter::List, Data::Nil) if !is_in_interface => Data::List(List::nil_if_empty(&types::LIST, Vec::new())),
        (Parameter::Int, &Data::Float(number)) if is_constant && number.fract() == 0.0 => {
            Data::Int(number as i64, IntType::Int)
        }
        (Parameter::Float, &Data::Int(number, _)) if is_constant => Data::Float(number as f64),
        _ => {
            let problem = Problem::WrongType {
                function: function.name,
                position: index + 1,
                expected,
                found: value.kind(),
            };
            return Err(problem.blaming(&value));
        }
    };
    Ok(Value::new(converted, value.origin))
}
