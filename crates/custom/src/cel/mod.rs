//! Runs each of a schema's CEL rules on the values that it is about.

mod budget;
mod library;
mod program;
mod rewrite;
mod values;

pub(crate) use program::{CompileError, Program};

use std::sync::Arc;

use kube_cel::cel::objects::OptionalValue;
use kube_cel::cel::{ExecutionError, Value};
use manifix_crd::{JsonSchemaProps, ValidationRule};
use manifix_diagnostic::wording::backticked;
use manifix_schema::Version;
use serde_json::Value as Json;

use crate::correlation::Earlier;
use crate::error::{BrokenRule, FieldError, NotChecked, PathSegment, Problem, RuleFailure, RuleMessage, SkipReason};

/// The first release in which CEL rules are on by default.
pub(crate) const ENABLED_SINCE: Version = Version::v1(25);

/// When one of these functions fails, the value is to blame, and the server refuses it too.
const CONVERSIONS: [&str; 9] = [
    "cidr",
    "double",
    "duration",
    "int",
    "ip",
    "quantity",
    "timestamp",
    "uint",
    "url",
];

/// A rule runs only on a value in which `errors` has no schema error, or one fault would be reported many times. A rule
/// that fails does not stop the others.
pub(crate) fn check(value: &Json, earlier: Earlier, schema: &JsonSchemaProps, errors: &mut Vec<FieldError>) {
    budget::reset();
    Walker {
        path: Vec::new(),
        errors,
    }
    .visit(value, earlier, schema);
}

struct Walker<'a> {
    path: Vec<PathSegment>,
    errors: &'a mut Vec<FieldError>,
}

impl Walker<'_> {
    fn visit(&mut self, value: &Json, earlier: Earlier, schema: &JsonSchemaProps) {
        match value {
            Json::Null => return,
            Json::Object(fields) => {
                for (key, field) in fields {
                    if let Some(member) = schema.member(key) {
                        self.visit_child(PathSegment::Key(key.clone()), field, earlier.field(key), member);
                    }
                }
            }
            Json::Array(items) if let Some(item_schema) = schema.items() => {
                let earlier_items = earlier.items(items, schema);
                for (index, item) in items.iter().enumerate() {
                    self.visit_child(PathSegment::Index(index), item, earlier_items[index], item_schema);
                }
            }
            _ => {}
        }
        if !schema.x_validations.is_empty() && !self.has_schema_error() {
            self.run_rules(value, earlier, schema);
        }
    }

    fn visit_child(&mut self, segment: PathSegment, value: &Json, earlier: Earlier, schema: &JsonSchemaProps) {
        self.path.push(segment);
        self.visit(value, earlier, schema);
        self.path.pop();
    }

    /// Whether the current value, or anything in it, breaks its schema in another way than by a CEL rule.
    fn has_schema_error(&self) -> bool {
        self.errors.iter().any(|error| {
            let is_schema_error = error.is_refusal() && !matches!(error.problem, Problem::Rule(_));
            is_schema_error && error.path.starts_with(&self.path)
        })
    }

    fn run_rules(&mut self, value: &Json, earlier: Earlier, schema: &JsonSchemaProps) {
        let this = values::from_json(value, schema);
        let old = earlier.value.map(|old| values::from_json(old, schema));
        let is_ratcheted = earlier.ratchets(value);
        for rule in &schema.x_validations {
            if is_ratcheted && !reads_old_self(rule) {
                continue;
            }
            if let Some(problem) = run_rule(rule, &this, old.as_ref()) {
                let mut error = FieldError::new(&self.path, problem);
                error.path.extend(parse_field_path(&rule.field_path));
                self.errors.push(error);
            }
        }
    }
}

fn reads_old_self(rule: &ValidationRule) -> bool {
    let compiled = Program::cached(&rule.rule);
    compiled.as_ref().as_ref().is_ok_and(Program::reads_old_self)
}

/// What `rule` calls `oldSelf`, given the value that is stored.
fn old_self(rule: &ValidationRule, old: Option<&Value>) -> Value {
    let optional = match old {
        Some(old) if rule.optional_old_self != Some(true) => return old.clone(),
        Some(old) => OptionalValue::of(old.clone()),
        None => OptionalValue::none(),
    };
    Value::Opaque(Arc::new(optional))
}

/// `this` is what the rule calls `self`, and `old` is what is stored in its place.
fn run_rule(rule: &ValidationRule, this: &Value, old: Option<&Value>) -> Option<Problem> {
    let not_checked = |reason| {
        let source = on_one_line(&rule.rule);
        Some(Problem::NotChecked(NotChecked::Rule { source, reason }))
    };
    let compiled = Program::cached(&rule.rule);
    let program = match compiled.as_ref() {
        Ok(program) => program,
        Err(CompileError::Syntax(_)) => return not_checked(SkipReason::Syntax),
        Err(CompileError::Unsupported(reason)) => return not_checked(reason.clone()),
    };
    // A new value has no old one to be compared with.
    if old.is_none() && program.reads_old_self() && rule.optional_old_self != Some(true) {
        return None;
    }

    let old_self = old_self(rule, old);
    let result = program.run(this, &old_self);
    if budget::is_exhausted() {
        return not_checked(SkipReason::OverBudget);
    }
    let failure = match result {
        Ok(Value::Bool(true)) => return None,
        Ok(Value::Bool(false)) => None,
        Err(ExecutionError::NoSuchKey(key)) => Some(RuleFailure::MissingKey(key.to_string())),
        Err(ExecutionError::IndexOutOfBounds(_)) => Some(RuleFailure::IndexOutOfBounds),
        Err(ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_)) => {
            Some(RuleFailure::DivisionByZero)
        }
        Err(ExecutionError::FunctionError { function, .. }) if CONVERSIONS.contains(&function.as_str()) => {
            Some(RuleFailure::Conversion { function })
        }
        Err(ExecutionError::UndeclaredReference(name)) => {
            return not_checked(SkipReason::UnknownName(name.to_string()));
        }
        _ => return not_checked(SkipReason::EvaluationFailed),
    };
    let message = rule_message(rule, this, &old_self);
    Some(Problem::Rule(BrokenRule { message, failure }))
}

fn rule_message(rule: &ValidationRule, this: &Value, old_self: &Value) -> RuleMessage {
    let mut message = evaluate_message(&rule.message_expression, this, old_self).unwrap_or_default();
    if message.is_empty() {
        message = on_one_line(&rule.message);
    }
    if message.is_empty() {
        return RuleMessage::QuotedSource(backticked(&on_one_line(&rule.rule)));
    }
    RuleMessage::Given(message)
}

fn evaluate_message(expression: &str, this: &Value, old_self: &Value) -> Option<String> {
    if expression.is_empty() {
        return None;
    }
    let compiled = Program::cached(expression);
    let Ok(program) = compiled.as_ref() else {
        return None;
    };
    match program.run(this, old_self) {
        Ok(Value::String(text)) => Some(on_one_line(&text)),
        _ => None,
    }
}

fn on_one_line(text: &str) -> String {
    let pieces = text.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<_> = pieces.filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

/// Reads a rule's `fieldPath`, such as `.a.b` or `['a.b']`.
fn parse_field_path(written: &str) -> impl Iterator<Item = PathSegment> {
    let mut keys = Vec::new();
    for (index, part) in written.split('\'').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            keys.push(part);
        } else {
            keys.extend(part.split(['.', '[', ']']));
        }
    }
    keys.retain(|key| !key.is_empty());
    keys.into_iter().map(|key| PathSegment::Key(key.to_owned()))
}

#[cfg(test)]
mod tests;
