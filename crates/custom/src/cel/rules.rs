//! A schema's CEL rules, compiled and laid out as the schema is.

use std::collections::BTreeMap;

use manifix_cel::{Declaration, Environment, ErrorKind, Program};
use manifix_crd::{JsonSchemaProps, ValidationRule};
use manifix_schema::Version;

use crate::error::SkipReason;

/// The rules of one schema, and of those inside it. A part that has no rules anywhere in it is left out.
#[derive(Default)]
pub(crate) struct Rules {
    /// One for each of the schema's `x_validations`.
    pub(super) own: Vec<CompiledRule>,
    pub(super) properties: BTreeMap<String, Rules>,
    /// Those of a list's items, or of a map's values.
    pub(super) element: Option<Box<Rules>>,
}

pub(super) struct CompiledRule {
    pub(super) condition: Result<Program, SkipReason>,
    pub(super) message: Option<Program>,
}

impl Rules {
    /// `is_resource` says that it is the schema of a whole resource.
    pub(crate) fn compile(schema: &JsonSchemaProps, is_resource: bool) -> Self {
        let mut rules = Self::default();
        if !schema.x_validations.is_empty() {
            // A server runs a stored rule with all the libraries that it has, whatever it would take in a new one.
            let this = Declaration::of_schema(schema, is_resource, Version::NEWEST);
            let own = schema.x_validations.iter();
            rules.own = own.map(|rule| CompiledRule::new(rule, this.as_ref())).collect();
        }
        let compile_part = |part| Some(Self::compile(part, false)).filter(|rules| !rules.is_empty());
        for (name, property) in schema.properties() {
            rules
                .properties
                .extend(compile_part(property).map(|inner| (name.to_owned(), inner)));
        }
        rules.element = schema
            .items()
            .or(schema.map_values())
            .and_then(compile_part)
            .map(Box::new);
        rules
    }

    /// The rules on what an object or a map holds under `key`.
    pub(super) fn member(&self, key: &str) -> Option<&Self> {
        self.properties.get(key).or(self.element.as_deref())
    }

    fn is_empty(&self) -> bool {
        self.own.is_empty() && self.properties.is_empty() && self.element.is_none()
    }
}

impl CompiledRule {
    pub(super) fn reads_old_self(&self) -> bool {
        let condition = self.condition.as_ref();
        condition.is_ok_and(|program| program.first_use_of("oldSelf").is_some())
    }

    fn new(rule: &ValidationRule, this: Option<&Declaration>) -> Self {
        let compile = |source: &str| {
            let environment = environment_of(rule, this.ok_or(SkipReason::Invalid)?, Version::NEWEST);
            Program::compile(source, &environment).map_err(|error| match error.kind {
                ErrorKind::Unsupported => SkipReason::TooComplex,
                _ => SkipReason::Invalid,
            })
        };
        Self {
            condition: compile(&rule.rule),
            message: compile(&rule.message_expression).ok(),
        }
    }
}

/// What the expressions of `rule` can use, on a value that is declared as `this`.
pub(crate) fn environment_of(rule: &ValidationRule, this: &Declaration, release: Version) -> Environment {
    let environment = Environment::of_rule(this, release);
    if rule.optional_old_self == Some(true) {
        return environment.with_optional_old_self();
    }
    environment
}
