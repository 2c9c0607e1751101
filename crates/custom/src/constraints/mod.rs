//! Compiles the limits that a CRD's schema sets on values to a `jsonschema` validator.

mod convert;
mod errors;

use std::sync::LazyLock;

use jsonschema::{Draft, PatternCache, PatternOptions, PatternSyntax};
use manifix_crd::JsonSchemaProps;
use manifix_schema::Version;
use serde_json::{Value as Json, json};

use crate::error::{FieldError, NotChecked, Problem};
use crate::{formats, pattern};

/// The fields of a CRD repeat a few patterns many times over.
static PATTERNS: LazyLock<PatternCache> = LazyLock::new(PatternCache::default);

pub(crate) struct Constraints {
    /// `None` for a schema that does not compile.
    validator: Option<jsonschema::Validator>,
}

impl Constraints {
    pub(crate) fn compile(schema: &JsonSchemaProps, release: Version) -> Self {
        Self {
            validator: build_validator(schema, release),
        }
    }

    /// `schema` is the one that these were compiled from.
    pub(crate) fn check(&self, value: &Json, schema: &JsonSchemaProps, errors: &mut Vec<FieldError>) {
        let Some(validator) = &self.validator else {
            errors.push(FieldError::new(&[], Problem::NotChecked(NotChecked::MalformedLimits)));
            return;
        };
        for error in validator.iter_errors(value) {
            errors.push(errors::to_field_error(&error, schema));
        }
    }
}

fn build_validator(schema: &JsonSchemaProps, release: Version) -> Option<jsonschema::Validator> {
    let pattern_options = PatternOptions::regex()
        .syntax(PatternSyntax::Engine)
        .size_limit(pattern::MAX_COMPILED_BYTES);
    let mut options = jsonschema::options()
        .with_draft(Draft::Draft202012)
        .with_pattern_options(pattern_options)
        .with_pattern_cache(PATTERNS.clone())
        .should_validate_formats(true);
    for format in &formats::ALL {
        options = options.with_format(format.name, |text| format.accepts(text));
    }

    let mut converted = convert::to_json_schema(schema, release)?;
    if let Ok(validator) = options.build(&converted) {
        return Some(validator);
    }
    // One pattern that is too large must not keep the other limits from being checked.
    let compiles = |pattern: &Json| options.build(&json!({"pattern": pattern})).is_ok();
    if !convert::disable_bad_patterns(&mut converted, &compiles) {
        return None;
    }
    options.build(&converted).ok()
}
