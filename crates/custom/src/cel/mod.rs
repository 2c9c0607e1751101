//! Runs each of a schema's CEL rules on the values that it is about.

mod rules;

pub(crate) use rules::{Rules, environment_of};

use manifix_cel::{Budget, Failure, Value};
use manifix_crd::{JsonSchemaProps, ValidationRule};
use manifix_diagnostic::wording::backticked;
use manifix_schema::Version;
use serde_json::Value as Json;

use crate::correlation::Earlier;
use crate::error::{BrokenRule, FieldError, NotChecked, PathSegment, Problem, RuleMessage, SkipReason};
use rules::CompiledRule;

/// The first release in which CEL rules are on by default.
pub(crate) const ENABLED_SINCE: Version = Version::v1(25);

/// A rule runs only on a value in which `errors` has no schema error, or one fault would be reported many times. A rule
/// that fails does not stop the others. `rules` were compiled from `schema`.
pub(crate) fn check(
    value: &Json,
    earlier: Earlier,
    schema: &JsonSchemaProps,
    rules: &Rules,
    errors: &mut Vec<FieldError>,
) {
    Walker {
        path: Vec::new(),
        budget: Budget::default(),
        errors,
    }
    .visit(value, earlier, schema, rules);
}

struct Walker<'a> {
    path: Vec<PathSegment>,
    budget: Budget,
    errors: &'a mut Vec<FieldError>,
}

impl Walker<'_> {
    fn visit(&mut self, value: &Json, earlier: Earlier, schema: &JsonSchemaProps, rules: &Rules) {
        match value {
            Json::Null => return,
            Json::Object(fields) => {
                for (key, field) in fields {
                    if let (Some(member), Some(member_rules)) = (schema.member(key), rules.member(key)) {
                        self.visit_child(
                            PathSegment::Key(key.clone()),
                            field,
                            earlier.field(key),
                            member,
                            member_rules,
                        );
                    }
                }
            }
            Json::Array(items) if let (Some(item_schema), Some(item_rules)) = (schema.items(), &rules.element) => {
                let earlier_items = earlier.items(items, schema);
                for (index, item) in items.iter().enumerate() {
                    self.visit_child(
                        PathSegment::Index(index),
                        item,
                        earlier_items[index],
                        item_schema,
                        item_rules,
                    );
                }
            }
            _ => {}
        }
        if !rules.own.is_empty() && !self.has_schema_error() {
            self.run_rules(value, earlier, schema, rules);
        }
    }

    fn visit_child(
        &mut self,
        segment: PathSegment,
        value: &Json,
        earlier: Earlier,
        schema: &JsonSchemaProps,
        rules: &Rules,
    ) {
        self.path.push(segment);
        self.visit(value, earlier, schema, rules);
        self.path.pop();
    }

    /// Whether the current value, or anything in it, breaks its schema in another way than by a CEL rule.
    fn has_schema_error(&self) -> bool {
        self.errors.iter().any(|error| {
            let is_schema_error = error.is_refusal() && !matches!(error.problem, Problem::Rule(_));
            is_schema_error && error.path.starts_with(&self.path)
        })
    }

    fn run_rules(&mut self, value: &Json, earlier: Earlier, schema: &JsonSchemaProps, rules: &Rules) {
        let this = Value::from_json(value, schema);
        let old = earlier.value.map(|old| Value::from_json(old, schema));
        let is_ratcheted = earlier.ratchets(value);
        for (rule, compiled) in schema.x_validations.iter().zip(&rules.own) {
            if is_ratcheted && !compiled.reads_old_self() {
                continue;
            }
            if let Some(problem) = run_rule(rule, compiled, &this, old.as_ref(), &mut self.budget) {
                let mut error = FieldError::new(&self.path, problem);
                error.path.extend(parse_field_path(&rule.field_path));
                self.errors.push(error);
            }
        }
    }
}

/// `this` is what the rule calls `self`, and `old` is what is stored in its place. A new value has no old one.
fn run_rule(
    rule: &ValidationRule,
    compiled: &CompiledRule,
    this: &Value,
    old: Option<&Value>,
    budget: &mut Budget,
) -> Option<Problem> {
    let not_checked = |reason| {
        let source = on_one_line(&rule.rule);
        Some(Problem::NotChecked(NotChecked::Rule { source, reason }))
    };
    let program = match &compiled.condition {
        Ok(program) => program,
        Err(reason) => return not_checked(*reason),
    };
    let old = match rule.optional_old_self {
        Some(true) => Some(Value::optional(old.cloned())),
        _ => old.cloned(),
    };
    let mut variables = vec![("self", this)];
    match &old {
        Some(old) => variables.push(("oldSelf", old)),
        None if compiled.reads_old_self() => return None,
        None => {}
    }

    let failure = match program.evaluate(&variables, budget) {
        Ok(Value::Bool(true)) => return None,
        Ok(_) => None,
        Err(Failure::OverBudget) => return not_checked(SkipReason::OverBudget),
        Err(Failure::Unsupported) => return not_checked(SkipReason::Unsupported),
        Err(failure) => Some(failure),
    };
    let computed = compiled
        .message
        .as_ref()
        .map(|program| program.evaluate(&variables, budget));
    let message = match computed {
        Some(Ok(Value::String(text))) if !text.trim().is_empty() => RuleMessage::Given(on_one_line(&text)),
        _ => written_message(rule),
    };
    Some(Problem::Rule(BrokenRule { message, failure }))
}

fn written_message(rule: &ValidationRule) -> RuleMessage {
    let message = on_one_line(&rule.message);
    if message.is_empty() {
        return RuleMessage::QuotedSource(backticked(&on_one_line(&rule.rule)));
    }
    RuleMessage::Given(message)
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
