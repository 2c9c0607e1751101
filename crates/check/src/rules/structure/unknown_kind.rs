use manifix_diagnostic::wording::{backticked, list};
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_schema::{Kind, Schema};
use manifix_yaml::Node;

use crate::spelling::typo_distance;
use crate::{Cause, Finding};

pub(super) static RULE: Rule = Rule {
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

/// `None` if the pair could be a custom resource's.
pub(super) fn check<'a>(schema: &Schema, api_version: Node<'a>, kind: Node<'a>) -> Option<Finding<'a>> {
    let (written_version, name) = (api_version.as_str()?, kind.as_str()?);
    let group = written_version.split_once('/').map_or("", |(group, _)| group);
    let namesakes: Vec<&Kind> = schema.served_kinds().filter(|known| known.name == name).collect();
    // The group of a custom resource has a dot in it, and is not one that Kubernetes itself serves.
    // A CRD settles its own kind, but says nothing of the other kinds in its group.
    let settles =
        |known: &Kind| !known.custom || typo_distance(name, &known.name).is_some_and(|distance| distance <= 1);
    let is_near = |known: &&Kind| typo_distance(group, known.group()).is_some_and(|distance| distance <= 2);
    let is_settled = !group.contains('.')
        || schema
            .kinds
            .iter()
            .any(|known| known.group() == group && settles(known))
        || namesakes.iter().any(is_near);
    if !is_settled {
        return None;
    }
    if namesakes.is_empty() {
        let choices = schema.served_kinds().map(|known| known.name.clone()).collect();
        let finding = Finding::on_span(
            RULE.id(),
            kind.span(),
            format!(
                "There is no kind {} in {}.",
                backticked(name),
                backticked(written_version)
            ),
        );
        return Some(finding.with_cause(Cause::NotAmong { node: kind, choices }));
    }
    let choices: Vec<_> = namesakes.iter().map(|known| known.api_version.clone()).collect();
    let homes = list(choices.iter().map(String::as_str), "or");
    let message = format!(
        "{} is in {homes}, not in {}.",
        backticked(name),
        backticked(written_version)
    );
    Some(
        Finding::on_span(RULE.id(), api_version.span(), message).with_cause(Cause::NotAmong {
            node: api_version,
            choices,
        }),
    )
}
