//! Lists the places in one object that a complaint may refer to, and scores how well each matches.

use manifix_diagnostic::Span;
use manifix_schema::{Schema, Type};
use manifix_yaml::Value;

use super::complaint::Target;
use super::path::{self, PathEnd};
use crate::assistant::partial_tree::{NodeRef, Role};

const NO_BREAK_SPACE: char = '\u{a0}';

/// A place that a complaint may refer to.
pub(super) struct Candidate {
    pub(super) span: Span,
    /// How much of what the complaint says is not found there: 0 for an exact match. It is compared only with that of
    /// other candidates for the same complaint, so each kind of complaint has a scale of its own.
    pub(super) mismatch: usize,
}

impl Candidate {
    pub(super) fn new(span: Span, mismatch: usize) -> Self {
        Self { span, mismatch }
    }
}

pub(super) fn in_resource(schema: &Schema, resource: NodeRef, target: &Target) -> Vec<Candidate> {
    match target {
        Target::Key(path) if path.contains(NO_BREAK_SPACE) => key_after_no_break_spaces(resource, path),
        Target::Key(path) => key(schema, resource, path),
        Target::MissingField(path) => missing_field(schema, resource, path),
        Target::InvalidValue { path, value } => invalid_value(schema, resource, path, *value),
        Target::WrongType(path) => wrong_type(schema, resource, path),
        Target::Undecodable { path, json_type } => undecodable(schema, resource, path, json_type),
        Target::Malformed(ty) => malformed(schema, resource, ty),
        Target::UnservedKind { api_version } => vec![unserved_kind(schema, resource, api_version)],
        Target::Syntax { .. } => Vec::new(),
    }
}

fn key(schema: &Schema, resource: NodeRef, path: &str) -> Vec<Candidate> {
    let ends = path::follow(schema, resource, path);
    ends.iter()
        .map(|end| Candidate::new(name_span(end.node), end.unmatched.len()))
        .collect()
}

/// To the server, no-break spaces before a key are part of it. To the partial tree they are indentation, so the key
/// is looked for by its name and its column.
fn key_after_no_break_spaces(resource: NodeRef, path: &str) -> Vec<Candidate> {
    let after_spaces = path.rsplit(NO_BREAK_SPACE).next().unwrap_or_default();
    let key = after_spaces.trim_start_matches("- ");
    let dashes_width = after_spaces.len() - key.len();
    let column = path.matches(NO_BREAK_SPACE).count() + dashes_width;

    let mut candidates = Vec::new();
    for node in resource.descendants().filter(|node| node.key() == Some(key)) {
        let is_in_other_column = node.column() != Some(column);
        candidates.push(Candidate::new(node.key_or_dash(), usize::from(is_in_other_column)));
    }
    candidates
}

/// The match is exact if only the field itself is absent, or if it is there but empty.
fn missing_field(schema: &Schema, resource: NodeRef, path: &str) -> Vec<Candidate> {
    let path = path::to_manifest_path(path);
    let ends = path::follow(schema, resource, &path);
    let is_set = |end: &PathEnd| end.unmatched.is_empty() && has_nonzero_value(end.node);
    let Some(end) = ends.iter().min_by_key(|end| (is_set(end), end.unmatched.len())) else {
        return Vec::new();
    };
    let absent_parents = end.unmatched.matches(['.', ' ']).count();
    vec![Candidate::new(
        name_span(end.node),
        usize::from(is_set(end)) + absent_parents,
    )]
}

fn has_nonzero_value(node: NodeRef) -> bool {
    !matches!(node.scalar_text(), "" | "0") || node.children().next().is_some()
}

fn invalid_value(schema: &Schema, resource: NodeRef, path: &str, value: Option<&str>) -> Vec<Candidate> {
    let path = path::to_manifest_path(path);
    let value = value.filter(|value| !value.is_empty());
    let ends = path::follow(schema, resource, &path);
    ends.iter().map(|end| invalid_value_at(end, value)).collect()
}

fn invalid_value_at(end: &PathEnd, value: Option<&str>) -> Candidate {
    // The value may be below the end of the path: the path of a bad label is that of its map.
    if let Some(value) = value
        && let Some(span) = find_scalar_or_key(end.node, value)
    {
        return Candidate::new(span, usize::from(!end.unmatched.is_empty()));
    }
    // The rules of a CRD quote the value's type in place of the value.
    let quotes_other_value = value.is_some_and(|value| value != json_type_of(end.node));
    let has_other_value = quotes_other_value && end.node.scalar_span().is_some();
    Candidate::new(value_or_name_span(end.node), path_first_mismatch(end, has_other_value))
}

/// The first scalar or key at or below `start` that is `text`.
fn find_scalar_or_key(start: NodeRef, text: &str) -> Option<Span> {
    for node in start.descendants() {
        if node.scalar_text() == text {
            return node.scalar_span();
        }
        if node.key() == Some(text) {
            return Some(node.key_or_dash());
        }
    }
    None
}

fn wrong_type(schema: &Schema, resource: NodeRef, path: &str) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for end in path::follow(schema, resource, path) {
        let looks_right = !violates_its_type(schema, end.node);
        candidates.push(Candidate::new(
            value_or_name_span(end.node),
            path_first_mismatch(&end, looks_right),
        ));
    }
    candidates
}

/// A mismatch in which any unmatched part of the path counts for more than a value that does not fit the complaint.
fn path_first_mismatch(end: &PathEnd, value_differs: bool) -> usize {
    2 * end.unmatched.len() + usize::from(value_differs)
}

/// The path leaves out indexes and the keys of maps, so the value may be anywhere below its end.
fn undecodable(schema: &Schema, resource: NodeRef, path: &str, json_type: &str) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for end in path::follow(schema, resource, path) {
        if end.unmatched.is_empty() {
            for node in end.node.descendants() {
                if json_type_of(node) == json_type && violates_its_type(schema, node) {
                    candidates.push(Candidate::new(value_or_name_span(node), 0));
                }
            }
        }
        // Failing that, the end of the path is the nearest thing, and never an exact match.
        let has_other_type = json_type_of(end.node) != json_type;
        let mismatch = 1 + usize::from(has_other_type) + end.unmatched.len();
        candidates.push(Candidate::new(value_or_name_span(end.node), mismatch));
    }
    candidates
}

fn malformed(schema: &Schema, resource: NodeRef, ty: &Type) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for node in resource.descendants() {
        let has_that_type = node.ty().is_some_and(|own| schema[own] == *ty);
        if has_that_type && violates_its_type(schema, node) {
            candidates.push(Candidate::new(value_or_name_span(node), 0));
        }
    }
    candidates
}

/// If the schema has the kind in some API version, the fault is in `apiVersion`. Otherwise it is in `kind`.
fn unserved_kind(schema: &Schema, resource: NodeRef, api_version: &str) -> Candidate {
    let name = resource.text_under("kind");
    let is_known_kind = schema.kinds.iter().any(|kind| kind.name == name);
    let key = if is_known_kind { "apiVersion" } else { "kind" };
    let node = resource.get(key).unwrap_or(resource);
    let has_other_version = resource.text_under("apiVersion") != api_version;
    Candidate::new(value_or_name_span(node), usize::from(has_other_version))
}

fn violates_its_type(schema: &Schema, node: NodeRef) -> bool {
    node.ty()
        .is_some_and(|ty| !manifix_check::fits(node.value(), &schema[ty]))
}

/// The key of a node. For an item or a whole object, which has none, the scalar or key that it starts with.
fn name_span(node: NodeRef) -> Span {
    if matches!(node.role(), Role::Entry | Role::IncompleteKey) {
        return node.key_or_dash();
    }
    if let Some(scalar) = node.scalar_span() {
        return scalar;
    }
    node.children().next().unwrap_or(node).key_or_dash()
}

fn value_or_name_span(node: NodeRef) -> Span {
    match node.scalar_span() {
        Some(scalar) if !scalar.is_empty() => scalar,
        _ => name_span(node),
    }
}

/// The type of a node's value, as Go's JSON decoder names it.
fn json_type_of(node: NodeRef) -> &'static str {
    match node.value() {
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::Int(_) | Value::Float(_) => "number",
        Value::Str(_) => "string",
        Value::List => "array",
        Value::Map => "object",
    }
}
