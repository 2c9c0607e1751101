//! Explains an `apiVersion` and a `kind` that name no known kind, where the catalogue has one that was probably meant.

use manifix_diagnostic::wording::{backticked, list};
use manifix_diagnostic::{Edit, Fix, RuleCode};
use manifix_schema::{Kind, Schema};
use manifix_yaml::Node;

use super::typo::{is_clear_typo, is_typo_of_group};
use super::{FormerGroup, former_group};
use crate::rules::structure::unknown_kind::RULE;
use crate::{Cause, Caveat, Finding, Subject, Violation};

pub(super) struct Header<'a> {
    pub(super) api_version: &'a str,
    pub(super) kind: &'a str,
    api_version_node: Node<'a>,
    kind_node: Node<'a>,
}

/// What is reported here, under `unknown-kind`.
#[derive(Hash)]
enum Fault<'a> {
    MisspeltKind {
        kind: &'a str,
        api_version: &'a str,
    },
    OtherApiVersion {
        kind: &'a str,
        api_version: &'a str,
        known: Vec<&'a str>,
    },
    FormerGroup {
        former: &'static FormerGroup,
        kind: &'a str,
        successor: &'a str,
    },
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        match self {
            Self::MisspeltKind { kind, api_version } => {
                format!("There is no kind {} in {}.", backticked(kind), backticked(api_version))
            }
            Self::OtherApiVersion {
                kind,
                api_version,
                known,
            } => format!(
                "{} is in {}, not in {}.",
                backticked(kind),
                list(known.iter().copied(), "or"),
                backticked(api_version)
            ),
            Self::FormerGroup {
                former,
                kind,
                successor,
            } => format!(
                "{} dropped the group {}. {} is in {}.",
                former.dropped_in,
                backticked(former.name),
                backticked(kind),
                backticked(successor)
            ),
        }
    }
}

impl<'a> Header<'a> {
    pub(super) fn of(object: Node<'a>) -> Option<Self> {
        let api_version_node = object.get("apiVersion")?;
        let kind_node = object.get("kind")?;
        Some(Self {
            api_version: api_version_node.as_str()?,
            kind: kind_node.as_str()?,
            api_version_node,
            kind_node,
        })
    }

    /// Puts a better finding in the place of the note that the object was not checked, if there is one to give.
    pub(super) fn explain_unknown_kind(&self, schema: &'a Schema, findings: &mut [Finding<'a>]) {
        // Without a slash, an `apiVersion` that has a dot is a group that has lost its version.
        let is_group_alone = !self.api_version.contains('/');
        let is_replaceable = |finding: &&mut Finding| match finding.rule.code {
            RuleCode::NotChecked => finding.span == self.kind_node.span(),
            RuleCode::UnknownKind => is_group_alone && finding.span == self.api_version_node.span(),
            _ => false,
        };
        let Some(replaceable) = findings.iter_mut().find(is_replaceable) else {
            return;
        };
        let catalogued = schema.kinds.iter().filter(|kind| kind.catalogue_release.is_some());
        let catalogued: Vec<&Kind> = catalogued.collect();
        let explanation = self
            .in_former_group(&catalogued)
            .or_else(|| self.in_other_api_version(&catalogued))
            .or_else(|| self.misspelt_kind(&catalogued));
        if let Some(explanation) = explanation {
            *replaceable = explanation;
        }
    }

    fn group_and_version(&self) -> (&'a str, &'a str) {
        self.api_version.split_once('/').unwrap_or((self.api_version, ""))
    }

    fn in_former_group(&self, catalogued: &[&'a Kind]) -> Option<Finding<'a>> {
        let former = former_group(self.group_and_version().0)?;
        let is_successor = |known: &&&Kind| {
            known.name == self.kind && known.group() == former.successor && known.replacement.is_none()
        };
        let successor = catalogued.iter().find(is_successor)?;
        let fault = Fault::FormerGroup {
            former,
            kind: self.kind,
            successor: &successor.api_version,
        };
        // The fields may have changed with the group, so the fix is never sure.
        let edit = Edit::replace(self.api_version_node.span(), successor.api_version.clone());
        let title = format!("Change to {}", backticked(&successor.api_version));
        let mut finding = unknown_kind(self.api_version_node, fault).fix(Fix::new(title, false, vec![edit]));
        if former.is_still_in_use {
            finding.caveat = caveat_for(successor);
        }
        Some(finding)
    }

    /// For a known kind under a misspelt group, or in a version that the catalogue lacks.
    fn in_other_api_version(&self, catalogued: &[&'a Kind]) -> Option<Finding<'a>> {
        let (group, version) = self.group_and_version();
        let mut namesakes = catalogued.to_vec();
        namesakes.retain(|known| {
            known.name == self.kind && (known.group() == group || is_typo_of_group(group, known.group()))
        });
        let first = namesakes.first()?;
        let known: Vec<&str> = namesakes.iter().map(|known| known.api_version.as_str()).collect();
        let cause = Cause::NotAmong {
            node: self.api_version_node,
            choices: known.iter().map(|&api_version| api_version.to_owned()).collect(),
        };
        let fault = Fault::OtherApiVersion {
            kind: self.kind,
            api_version: self.api_version,
            known,
        };
        let mut finding = unknown_kind(self.api_version_node, fault).with_cause(cause);
        if first.group() == group && is_well_formed(version) {
            finding.caveat = caveat_for(first);
        }
        Some(finding)
    }

    fn misspelt_kind(&self, catalogued: &[&'a Kind]) -> Option<Finding<'a>> {
        let mut choices = Vec::new();
        for known in catalogued {
            if known.api_version == self.api_version && is_clear_typo(self.kind, &known.name) {
                choices.push(known.name.clone());
            }
        }
        if choices.is_empty() {
            return None;
        }
        let fault = Fault::MisspeltKind {
            kind: self.kind,
            api_version: self.api_version,
        };
        let node = self.kind_node;
        Some(unknown_kind(node, fault).with_cause(Cause::NotAmong { node, choices }))
    }
}

fn unknown_kind<'a>(node: Node<'a>, fault: Fault<'a>) -> Finding<'a> {
    Finding::on_span(RULE.id(), node.span(), fault)
}

fn caveat_for(kind: &Kind) -> Option<Caveat<'_>> {
    Some(Caveat {
        catalogue_release: kind.catalogue_release.as_deref()?,
        has_evidence: false,
    })
}

/// Whether `version` has the form of `v2` or `v1beta3`, and so may be one that the project really has.
fn is_well_formed(version: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let Some(rest) = version.strip_prefix('v') else {
        return false;
    };
    match rest.split_once("alpha").or_else(|| rest.split_once("beta")) {
        Some((major, minor)) => is_number(major) && is_number(minor),
        None => is_number(rest),
    }
}
