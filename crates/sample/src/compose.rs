//! Grows a minimal resource into a sample: first it searches for what the CEL rules demand, then it adds optional
//! fields.

use std::cmp::Reverse;
use std::collections::VecDeque;

use manifix_crd::{CustomResourceDefinitionVersion, JsonSchemaProps};
use manifix_custom::{FieldError, PathSegment, Validator};
use manifix_schema::Version;
use serde_json::{Value as Json, json};

use crate::fields::{absent_fields, is_fillable};
use crate::{minimal, scalars};

/// How many optional fields a sample uses, so that it stays readable. The others are only named, in comments.
pub(crate) const MAX_OPTIONAL_FIELDS: usize = 40;

/// The deepest level at which an optional field is used. Deeper ones are only named, in comments.
const MAX_OPTIONAL_DEPTH: usize = 5;

/// An object with more fields than this, such as a Pod's `spec`, would crowd out all else, so it gets no optional ones.
/// The resource and its top-level fields are exempt.
const MAX_FILLED_WIDTH: usize = 12;

/// How many changes are tried in order to pass validation, which runs once for each. Past it, the sample names what it
/// does not meet.
const MAX_TRIES: usize = 2000;

/// The same for the sake of one optional field. Past it, the field is left out.
const MAX_TRIES_PER_OPTIONAL_FIELD: usize = 40;

type Path = Vec<PathSegment>;

/// A resource, and where the server would refuse it.
struct Candidate {
    resource: Json,
    /// Deepest first. An inner error keeps the outer rules from running, so it has to be mended first.
    error_paths: Vec<Path>,
}

impl Candidate {
    /// Whether it has fewer errors at the greatest depth at which the two differ.
    fn is_better_than(&self, other: &Self) -> bool {
        let depths = self.error_paths.iter().map(Vec::len);
        depths.lt(other.error_paths.iter().map(Vec::len))
    }
}

/// A value in a resource, with its schema.
struct Located<'r, 's> {
    path: Path,
    value: &'r Json,
    schema: &'s JsonSchemaProps,
}

impl<'s> Located<'_, 's> {
    fn is_resource(&self) -> bool {
        self.path.is_empty() || self.schema.x_embedded_resource
    }

    fn child_path(&self, segment: PathSegment) -> Path {
        let mut path = self.path.clone();
        path.push(segment);
        path
    }

    /// The paths of the items, or of the fields that a sample may change.
    fn child_paths(&self) -> Vec<Path> {
        match self.value {
            Json::Object(fields) => {
                let keys = fields.keys().filter(|key| is_fillable(key, self.is_resource()));
                keys.map(|key| self.child_path(PathSegment::Key(key.clone()))).collect()
            }
            Json::Array(items) => (0..items.len())
                .map(|index| self.child_path(PathSegment::Index(index)))
                .collect(),
            _ => Vec::new(),
        }
    }

    fn absent_fields(&self) -> Vec<AbsentField<'s>> {
        let mut fields = Vec::new();
        for (name, schema) in absent_fields(self.value, self.schema, self.is_resource()) {
            let path = self.child_path(PathSegment::Key(name.to_owned()));
            fields.push(AbsentField { path, name, schema });
        }
        fields
    }
}

struct AbsentField<'s> {
    path: Path,
    name: &'s str,
    schema: &'s JsonSchemaProps,
}

impl AbsentField<'_> {
    /// The change that adds the field with its minimal value.
    fn addition(&self) -> Change {
        Change {
            path: self.path.clone(),
            value: minimal::value(self.schema, self.name),
        }
    }
}

/// Sets the value at a path whose parent exists.
struct Change {
    path: Path,
    value: Json,
}

impl Change {
    fn applied_to(self, resource: &Json) -> Json {
        let mut changed = resource.clone();
        let mut target = &mut changed;
        for segment in &self.path {
            target = match segment {
                PathSegment::Key(key) => &mut target[key],
                PathSegment::Index(index) => &mut target[index],
            };
        }
        *target = self.value;
        changed
    }
}

pub(crate) struct Composer<'s> {
    version: &'s CustomResourceDefinitionVersion,
    validator: Validator,
}

impl<'s> Composer<'s> {
    pub(crate) fn new(version: &'s CustomResourceDefinitionVersion) -> Self {
        let validator = Validator::new(version.root_schema(), Version::NEWEST);
        Self { version, validator }
    }

    pub(crate) fn validate(&self, resource: &Json) -> Vec<FieldError> {
        self.validator.validate_resource(resource.clone(), self.version)
    }

    pub(crate) fn complete(&self, minimal_resource: Json, max_optional_fields: usize) -> Json {
        let required = self.reduce_errors(minimal_resource, MAX_TRIES);
        self.add_optional_fields(required, max_optional_fields)
    }

    fn evaluate(&self, resource: Json) -> Candidate {
        let refusals = self.validate(&resource).into_iter().filter(FieldError::is_refusal);
        let mut error_paths: Vec<_> = refusals.map(|error| error.path).collect();
        error_paths.sort_by_key(|path| Reverse(path.len()));
        Candidate { resource, error_paths }
    }

    /// Makes one change after another near an error, for as long as each is an improvement.
    fn reduce_errors(&self, resource: Json, max_tries: usize) -> Candidate {
        let mut tries_left = max_tries;
        let mut best = self.evaluate(resource);
        while let Some(better) = self.find_improvement(&best, &mut tries_left) {
            best = better;
        }
        best
    }

    fn find_improvement(&self, current: &Candidate, tries_left: &mut usize) -> Option<Candidate> {
        for path in &current.error_paths {
            // A rule with a `fieldPath` reports below the object that it is about, so the parent is searched too.
            let parent = &path[..path.len().saturating_sub(1)];
            for start in [path.as_slice(), parent] {
                if let Some(better) = self.find_improvement_below(start, current, tries_left) {
                    return Some(better);
                }
            }
        }
        None
    }

    /// Tries the changes at `start` and below, nearest first.
    fn find_improvement_below(
        &self,
        start: &[PathSegment],
        current: &Candidate,
        tries_left: &mut usize,
    ) -> Option<Candidate> {
        let mut pending = VecDeque::from([start.to_vec()]);
        while *tries_left > 0 {
            let path = pending.pop_front()?;
            let Some(located) = self.locate(&current.resource, &path) else {
                continue;
            };
            pending.extend(located.child_paths());
            for change in self.changes_at(&located, &current.resource) {
                *tries_left = tries_left.checked_sub(1)?;
                let changed = self.evaluate(change.applied_to(&current.resource));
                if changed.is_better_than(current) {
                    return Some(changed);
                }
            }
        }
        None
    }

    /// An object may get a further field, a list may be emptied, and a scalar may get another value.
    fn changes_at(&self, located: &Located, resource: &Json) -> Vec<Change> {
        let replacement = |value| Change {
            path: located.path.clone(),
            value,
        };
        match located.value {
            Json::Object(_) => located.absent_fields().iter().map(AbsentField::addition).collect(),
            Json::Array(_) => vec![replacement(json!([]))],
            _ => {
                let mut values = scalars::candidates(located.schema, "");
                values.extend(self.strings_in_rules(resource, &located.path));
                values.into_iter().map(replacement).collect()
            }
        }
    }

    /// The string literals in the rules at `path` and above. What a rule compares with is likely what it wants.
    fn strings_in_rules(&self, resource: &Json, path: &[PathSegment]) -> Vec<Json> {
        let mut strings = Vec::new();
        for depth in (0..=path.len()).rev() {
            let Some(located) = self.locate(resource, &path[..depth]) else {
                continue;
            };
            for validation in &located.schema.x_validations {
                let between_quotes = validation.rule.split(['\'', '"']).skip(1).step_by(2);
                strings.extend(between_quotes.map(Json::from));
            }
        }
        strings
    }

    /// Adds optional fields level by level, each only if it brings no new error.
    fn add_optional_fields(&self, required: Candidate, max_fields: usize) -> Json {
        let allowed_errors = required.error_paths.len();
        let mut resource = required.resource;
        let mut added_count = 0;
        let mut pending = VecDeque::from([Path::new()]);
        while let Some(path) = pending.pop_front() {
            if path.len() >= MAX_OPTIONAL_DEPTH {
                break;
            }
            for field in self.optional_fields(&resource, &path) {
                if added_count == max_fields {
                    return resource;
                }
                if let Some(grown) = self.try_adding(&field, &resource, allowed_errors) {
                    resource = grown;
                    added_count += 1;
                }
            }
            if let Some(located) = self.locate(&resource, &path) {
                pending.extend(located.child_paths());
            }
        }
        resource
    }

    fn optional_fields(&self, resource: &Json, path: &[PathSegment]) -> Vec<AbsentField<'s>> {
        match self.locate(resource, path) {
            Some(located) if path.len() <= 1 || !is_too_wide(located.schema) => located.absent_fields(),
            _ => Vec::new(),
        }
    }

    fn try_adding(&self, field: &AbsentField, resource: &Json, allowed_errors: usize) -> Option<Json> {
        // It may have been added for the sake of another field.
        if self.locate(resource, &field.path).is_some() {
            return None;
        }
        // An empty object would show nothing, unless it gets optional fields of its own.
        let addition = field.addition();
        let may_be_filled = field.path.len() < MAX_OPTIONAL_DEPTH - 2 && !is_too_wide(field.schema);
        if addition.value == json!({}) && !may_be_filled {
            return None;
        }
        let max_tries = if allowed_errors == 0 {
            MAX_TRIES_PER_OPTIONAL_FIELD
        } else {
            0
        };
        let grown = self.reduce_errors(addition.applied_to(resource), max_tries);
        // Reducing the errors may have emptied the very list that the field is in.
        let has_field = self.locate(&grown.resource, &field.path).is_some();
        (has_field && grown.error_paths.len() <= allowed_errors).then_some(grown.resource)
    }

    /// `None` if the resource or its schema has nothing at `path`.
    fn locate<'r>(&self, resource: &'r Json, path: &[PathSegment]) -> Option<Located<'r, 's>> {
        let mut value = resource;
        let mut schema = self.version.root_schema();
        for segment in path {
            match segment {
                PathSegment::Key(key) => {
                    value = value.get(key)?;
                    schema = schema.member(key)?;
                }
                PathSegment::Index(index) => {
                    value = value.get(index)?;
                    schema = schema.items()?;
                }
            }
        }
        Some(Located {
            path: path.to_vec(),
            value,
            schema,
        })
    }
}

fn is_too_wide(schema: &JsonSchemaProps) -> bool {
    schema.properties.len() > MAX_FILLED_WIDTH
}
