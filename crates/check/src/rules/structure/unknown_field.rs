use manifix_schema::{Schema, TypeId, Version};
use manifix_yaml::Entry;

use crate::rules::prelude::*;
use crate::wording::type_name;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::UnknownField,
    severity: Severity::Error,
    explanation: "The object has no field of this name in the chosen Kubernetes version. Names are case-sensitive.",
    bad: "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  owner: payments
",
    good: "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    owner: payments
",
};

#[derive(Hash)]
enum Fault<'a> {
    InNoRelease {
        field: &'a str,
        owner: &'a str,
    },
    InOtherRelease {
        field: &'a str,
        owner: &'a str,
        chosen: Version,
        /// The nearest release that has the field.
        nearest: Version,
    },
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        match self {
            Self::InNoRelease { field, owner } => format!("{} is not a field of the {owner}.", backticked(field)),
            Self::InOtherRelease {
                field,
                owner,
                chosen,
                nearest,
            } => {
                let field = backticked(field);
                let history = if nearest > chosen {
                    "It arrives in"
                } else {
                    "The last version that has it is"
                };
                format!("The {owner} has no {field} in Kubernetes {chosen}. {history} {nearest}.")
            }
        }
    }
}

/// The finding for an `entry` that is not a field of the type `parent`.
pub(crate) fn finding<'a>(schema: &'a Schema, entry: Entry<'a>, parent: TypeId) -> Finding<'a> {
    let field = entry.name();
    let owner = type_name(schema, parent);
    let other_release = schema.object(parent).and_then(|object| object.release_with(field));
    let (fault, cause) = match other_release {
        None => (
            Fault::InNoRelease { field, owner },
            Cause::UnknownField { entry, parent },
        ),
        Some(nearest) => {
            let chosen = schema.version;
            let fault = Fault::InOtherRelease {
                field,
                owner,
                chosen,
                nearest,
            };
            (fault, Cause::FieldOfOtherRelease { entry, parent })
        }
    };
    Finding::on_span(RULE.id(), entry.key.span(), fault).with_cause(cause)
}
