use manifix_schema::{Kind, Schema};

use crate::rules::prelude::*;
use crate::spelling::is_within_distance;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::UnknownKind,
    severity: Severity::Error,
    explanation: "No Kubernetes version has this kind in this API version, and no custom resource could add it. \
        Or the kind's CRD is given, and has no such version.",
    bad: "\
apiVersion: v1
kind: configmap
metadata:
  name: settings
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
",
};

#[derive(Hash)]
enum Fault<'a> {
    NoSuchKind {
        kind: &'a str,
        api_version: &'a str,
    },
    InOtherApiVersion {
        kind: &'a str,
        api_version: &'a str,
        served_in: Vec<String>,
    },
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        match self {
            Self::NoSuchKind { kind, api_version } => {
                format!("There is no kind {} in {}.", backticked(kind), backticked(api_version))
            }
            Self::InOtherApiVersion {
                kind,
                api_version,
                served_in,
            } => {
                let served_in = list(served_in.iter().map(String::as_str), "or");
                format!(
                    "{} is in {served_in}, not in {}.",
                    backticked(kind),
                    backticked(api_version)
                )
            }
        }
    }
}

/// The finding for an `apiVersion` and a `kind` that the schema lacks. `None` if they could be a custom resource's.
pub(super) fn check<'a>(schema: &Schema, version_node: Node<'a>, kind_node: Node<'a>) -> Option<Finding<'a>> {
    let api_version = version_node.as_str()?;
    let kind = kind_node.as_str()?;
    let group = api_version.split_once('/').map_or("", |(group, _)| group);
    let same_name: Vec<&Kind> = schema.served_kinds().filter(|known| known.name == kind).collect();
    // The catalogue has too many similar names for these tests. The extension that installs it has stricter ones.
    let is_group_misspelt = same_name
        .iter()
        .any(|known| known.catalogue_release.is_none() && is_within_distance(group, known.group(), 2));
    if !is_group_misspelt && could_be_custom(schema, group, kind) {
        return None;
    }

    // The finding goes on the value that has to change.
    let (node, fault, choices) = if same_name.is_empty() {
        let kinds = schema.served_kinds().map(|known| known.name.clone()).collect();
        (kind_node, Fault::NoSuchKind { kind, api_version }, kinds)
    } else {
        let api_versions: Vec<String> = same_name.iter().map(|known| known.api_version.clone()).collect();
        let served_in = api_versions.clone();
        (
            version_node,
            Fault::InOtherApiVersion {
                kind,
                api_version,
                served_in,
            },
            api_versions,
        )
    };
    Some(Finding::on_span(RULE.id(), node.span(), fault).with_cause(Cause::NotAmong { node, choices }))
}

/// Whether a CRD that was not given could define `kind` in `group`.
fn could_be_custom(schema: &Schema, group: &str, kind: &str) -> bool {
    // The group of a custom resource has a dot in it, and is not one that Kubernetes itself serves.
    // A given CRD speaks for its own kind and for typos of it, but not for the other kinds of its group.
    let rules_it_out = |known: &Kind| {
        let speaks_for_it = !known.custom || is_within_distance(kind, &known.name, 1);
        known.group() == group && known.catalogue_release.is_none() && speaks_for_it
    };
    group.contains('.') && !schema.kinds.iter().any(rules_it_out)
}
