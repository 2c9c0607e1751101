//! A CRD's value constraints, as `jsonschema` judges them.

mod convert;
mod explain;

use std::sync::LazyLock;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{Draft, PatternCache, PatternOptions, PatternSyntax};
use manifix_schema::Version;
use serde_json::{Value as Json, json};

pub(crate) use explain::INT_OR_STRING;

use crate::violation::{Problem, Violation};
use crate::{Props, formats, pattern};
use explain::{explain, path_of};

/// The fields of a CRD repeat a few patterns many times over.
static PATTERNS: LazyLock<PatternCache> = LazyLock::new(PatternCache::default);

/// `None` for a schema that does not compile.
pub(crate) struct Constraints(Option<jsonschema::Validator>);

impl Constraints {
    pub(crate) fn new(schema: Props, version: Version) -> Self {
        let patterns = PatternOptions::regex()
            .syntax(PatternSyntax::Engine)
            .size_limit(pattern::SIZE_LIMIT);
        let mut options = jsonschema::options()
            .with_draft(Draft::Draft202012)
            .with_pattern_options(patterns)
            .with_pattern_cache(PATTERNS.clone())
            .should_validate_formats(true);
        for format in &formats::ALL {
            options = options.with_format(format.name, |text| format.takes(text));
        }
        let mut converted = convert::json_schema(schema, version);
        Self(options.build(&converted).ok().or_else(|| {
            let compiles = |pattern: &Json| options.build(&json!({"pattern": pattern})).is_ok();
            convert::set_aside_patterns(&mut converted, &compiles).then(|| options.build(&converted).ok())?
        }))
    }

    pub(crate) fn check(&self, value: &Json, schema: Props, found: &mut Vec<Violation>) {
        let Some(validator) = &self.0 else {
            return found.push(Violation::new(
                &[],
                Problem::NotChecked("the CRD's limits are malformed".into()),
            ));
        };
        found.extend(validator.iter_errors(value).map(|error| {
            let (path, problem) = match error.kind() {
                Kind::Required { property } => (
                    path_of(&error),
                    Problem::MissingField(property.as_str().unwrap_or_default().into()),
                ),
                Kind::FalseSchema => (
                    path_of(&error),
                    Problem::NotChecked("the CRD's pattern is too large to compile".into()),
                ),
                _ => {
                    let (path, predicate) = explain(&error, schema);
                    (path, Problem::Constraint(predicate))
                }
            };
            Violation { path, problem }
        }));
    }
}
