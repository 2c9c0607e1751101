//! Decides what the built-in catalogue may call an error.
//!
//! The cluster's CRD may be newer or older than the catalogue's, and has defaults that the catalogue lacks. So a field,
//! a value or a version that the catalogue does not know may be right, and a required field may be filled in. Such a
//! finding gets a [`Caveat`], which makes it a warning, unless it is a clear typo.

mod former_groups;
mod header;
mod placement;
mod typo;

pub use former_groups::{FORMER_GROUPS, FormerGroup, former_group};
pub use typo::is_typo_of_group;

use manifix_diagnostic::RuleCode;
use manifix_schema::{Schema, Type, TypeId};
use manifix_yaml::{Entry, Node, Value};

use crate::spelling::is_within_distance;
use crate::{Cause, Caveat, Finding, fits};
use typo::is_clear_typo;

/// How far the text shows that a finding is the author's mistake.
enum Evidence {
    Conclusive,
    /// It is one if `repair` can name its cause.
    Suggestive,
    None,
}

/// Revises the `findings` of an `object`, if its kind is in the catalogue or seems meant to be.
pub(crate) fn revise<'a>(schema: &'a Schema, object: Node<'a>, findings: &mut [Finding<'a>]) {
    if findings.is_empty() {
        return;
    }
    let Some(header) = header::Header::of(object) else {
        return;
    };
    let Some(kind) = schema.kind(header.api_version, header.kind) else {
        return header.explain_unknown_kind(schema, findings);
    };
    let (Some(catalogue_release), Some(root_type)) = (kind.catalogue_release.as_deref(), kind.root) else {
        return;
    };

    let resource = Resource {
        schema,
        root: object,
        root_type,
        missing_fields: missing_fields(findings),
    };
    // `metadata` is Kubernetes' own, whatever the CRD says.
    let metadata = object.entry("metadata").map(Entry::span);
    for finding in findings {
        if !finding.is_error() || metadata.is_some_and(|metadata| metadata.contains(finding.span)) {
            continue;
        }
        let has_evidence = match resource.evidence_for(finding) {
            Evidence::Conclusive => continue,
            Evidence::Suggestive => true,
            Evidence::None => false,
        };
        finding.caveat = Some(Caveat {
            catalogue_release,
            has_evidence,
        });
    }
}

fn missing_fields(findings: &[Finding]) -> Vec<String> {
    let mut names = Vec::new();
    for finding in findings {
        if let Cause::MissingField { path, .. } = &finding.cause
            && !names.contains(path)
        {
            names.push(path.clone());
        }
    }
    names
}

/// An object of a kind from the catalogue.
struct Resource<'a> {
    schema: &'a Schema,
    root: Node<'a>,
    root_type: TypeId,
    /// The names of the required fields that it lacks, anywhere. A kind has few such names.
    missing_fields: Vec<String>,
}

impl<'a> Resource<'a> {
    fn evidence_for(&self, finding: &Finding<'a>) -> Evidence {
        match &finding.cause {
            Cause::UnknownField { entry, parent } => self.evidence_for_unknown_field(*entry, *parent),
            Cause::MissingField { parent, .. } if *parent != self.root => Evidence::None,
            Cause::NotAmong { node, choices } if finding.rule.code == RuleCode::InvalidEnum => {
                let written = node.as_str().unwrap_or_default();
                if choices.iter().any(|choice| is_clear_typo(written, choice)) {
                    Evidence::Conclusive
                } else {
                    Evidence::None
                }
            }
            // Projects widen a number of seconds or of Pods to take `1h` or `50%` too.
            Cause::WrongType { node, expected } if self.schema[*expected] == Type::Int64 && has_unit(*node) => {
                Evidence::None
            }
            _ => Evidence::Conclusive,
        }
    }

    fn evidence_for_unknown_field(&self, entry: Entry<'a>, parent: TypeId) -> Evidence {
        if self.is_misspelt(entry, parent) {
            Evidence::Conclusive
        } else if self.missing_fields.iter().any(|name| name == entry.name()) || self.seems_misplaced(entry) {
            Evidence::Suggestive
        } else {
            Evidence::None
        }
    }

    /// Whether the key is a clear typo of an absent field that would take its value.
    fn is_misspelt(&self, entry: Entry, parent: TypeId) -> bool {
        let (Some(object), Some(map)) = (self.schema.object(parent), entry.key.parent()) else {
            return false;
        };
        let value = entry.value.value();
        object.fields.iter().any(|field| {
            // A real field in the singular would not hold a list.
            let lacks_plural = value == Value::List && field.name.strip_suffix('s') == Some(entry.name());
            // A new field would not stand in for a required one.
            let resembles_required = field.required && is_within_distance(entry.name(), &field.name, 2);
            let is_typo = lacks_plural || resembles_required || is_clear_typo(entry.name(), &field.name);
            is_typo && self.takes(field.ty, value) && map.entry(&field.name).is_none()
        })
    }

    /// Whether a field of this type takes such a value, perhaps once it is quoted or unquoted.
    fn takes(&self, ty: TypeId, value: Value) -> bool {
        let ty = &self.schema[ty];
        match value {
            Value::Null | Value::Map | Value::List => fits(value, ty),
            _ => !matches!(ty, Type::Object(_) | Type::Map(_) | Type::List(_)),
        }
    }
}

/// Whether `node` is a string such as `30s`, `1h30m` or `25%`.
fn has_unit(node: Node) -> bool {
    let text = node.as_str().unwrap_or_default();
    text.starts_with(|c: char| c.is_ascii_digit()) && text.ends_with(|c: char| c.is_ascii_alphabetic() || c == '%')
}
