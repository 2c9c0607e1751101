//! A file to a rule. [`place`] reports those on custom resources, and [`definition`] runs those on CRDs.

/// A CRD for the examples, with these lines under the `spec` of its schema.
macro_rules! crd {
    ($spec:literal) => {
        concat!(
            "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.example.com
spec:
  group: example.com
  names: {kind: Queue, plural: queues}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object",
            $spec
        )
    };
    ($spec:literal, $resource:literal) => {
        concat!(
            crd!($spec),
            "---\napiVersion: example.com/v1\nkind: Queue\nmetadata:\n  name: orders\nspec:",
            $resource
        )
    };
}

mod cel_rule;
mod conversion_missing;
pub(crate) mod crd_too_large;
mod invalid_cel;
mod invalid_default;
mod invalid_pattern;
mod repeated_list_key;
mod schema_constraint;

use manifix_check::wording::subject;
use manifix_check::{Finding, extension};
use manifix_diagnostic::wording::{backticked, capitalized};
use manifix_diagnostic::{Rule, RuleCode, Span};
use manifix_schema::{Kind, Version};
use manifix_yaml::Node;
use serde_json::Value as Json;

use crate::violation::{Problem, Step, Violation};

pub static RULES: &[&Rule] = &[
    &schema_constraint::RULE,
    &repeated_list_key::RULE,
    &cel_rule::RULE,
    &invalid_pattern::RULE,
    &invalid_cel::RULE,
    &invalid_default::RULE,
    &crd_too_large::RULE,
    &conversion_missing::RULE,
];

fn finding<'a>(rule: &Rule, span: Span, message: String) -> Finding<'a> {
    Finding::on_span(rule.id(), span, message)
}

/// The last node on `path` that is written, and the steps beyond it, which lead into a default.
fn follow<'a, 'p>(mut node: Node<'a>, path: &'p [Step]) -> (Node<'a>, &'p [Step]) {
    for (taken, step) in path.iter().enumerate() {
        let next = match step {
            Step::Key(key) => node.entry(key).map(|entry| entry.value),
            Step::Index(index) => node.items().nth(*index),
        };
        let Some(next) = next else {
            return (node, &path[taken..]);
        };
        node = next;
    }
    (node, &[])
}

/// `None` for what the structure walk reports.
pub(crate) fn place(object: Node, violation: Violation) -> Option<Finding> {
    let (node, unwritten) = follow(object, &violation.path);
    let name = capitalized(&subject(node));
    Some(match violation.problem {
        Problem::UnknownField => return None,
        Problem::Rule(message) => cel_rule::finding(node, message),
        Problem::NotChecked(reason) => finding(
            extension::rule(RuleCode::NotChecked),
            node.headline(),
            format!("Not checked: {reason}."),
        ),
        problem if !unwritten.is_empty() => {
            let sentence = Violation::new(unwritten, problem).sentence("");
            finding(
                &schema_constraint::RULE,
                node.headline(),
                format!("{name} does not pass with its defaults. {sentence}"),
            )
        }
        Problem::MissingField(field) => extension::missing_field(node, &field),
        Problem::Constraint(predicate) => schema_constraint::finding(node, &predicate),
        Problem::Duplicate { first, keys } => repeated_list_key::finding(node, first, &keys),
    })
}

pub(crate) fn deprecation<'a>(object: Node<'a>, kind: &'a Kind, definition: &Json) -> Option<Finding<'a>> {
    let span = object
        .get("apiVersion")
        .filter(|_| definition["deprecated"] == true)?
        .span();
    let remedy = kind
        .replacement
        .as_ref()
        .map(|better| format!(" Use {}.", backticked(better)))
        .unwrap_or_default();
    let message = format!(
        "The CRD of {} deprecates {}.{remedy}",
        backticked(&kind.name),
        backticked(&kind.api_version)
    );
    Some(finding(extension::rule(RuleCode::DeprecatedVersion), span, message))
}

/// `is_sound` says that the CRD has no other error, from which the findings here might merely follow.
pub(crate) fn definition(crd: Node, version: Version, is_sound: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    let data = crd.to_json();
    let versions = crd.at("spec.versions").into_iter().flat_map(Node::items).zip(0..);
    for (root, index) in versions.filter_map(|(item, index)| Some((item.at("schema.openAPIV3Schema")?, index))) {
        let mut pending = vec![(root, &data["spec"]["versions"][index]["schema"]["openAPIV3Schema"])];
        while let Some((node, json)) = pending.pop() {
            let known = findings.len();
            findings.extend(invalid_pattern::check(node));
            findings.extend(invalid_cel::check(node, json, node == root, is_sound, version));
            if is_sound && findings.len() == known {
                findings.extend(invalid_default::check(node, json, version));
            }
            pending.extend(nested(node, json));
        }
    }
    findings.extend(crd_too_large::check(crd, &data));
    findings.extend(conversion_missing::check(crd, &data).filter(|_| is_sound));
    findings
}

/// The schemas directly inside a schema, as they are written and as data.
fn nested<'a, 'j>(node: Node<'a>, json: &'j Json) -> Vec<(Node<'a>, &'j Json)> {
    let inside = |entry: manifix_yaml::Entry<'a>| {
        let json = &json[entry.name()];
        match entry.name() {
            "properties" => entry
                .value
                .entries()
                .map(|field| (field.value, &json[field.name()]))
                .collect(),
            "allOf" | "anyOf" | "oneOf" => entry
                .value
                .items()
                .zip(0..)
                .map(|(item, at)| (item, &json[at]))
                .collect(),
            "items" | "additionalProperties" | "not" => vec![(entry.value, json)],
            _ => Vec::new(),
        }
    };
    node.entries().flat_map(inside).collect()
}
