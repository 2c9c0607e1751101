use manifix_diagnostic::Severity;
use manifix_schema::{Schema, TypeId};
use manifix_yaml::Entry;

use crate::wording::{code, type_name};
use crate::{Cause, Finding, Rule};

pub(crate) static RULE: Rule = Rule {
    code: "unknown-field",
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

pub(crate) fn finding<'a>(schema: &Schema, entry: Entry<'a>, parent: TypeId) -> Finding<'a> {
    let (name, owner, version) = (code(entry.name()), type_name(schema, parent), schema.version);
    let Some(nearest) = schema.object(parent).and_then(|object| object.release_with(entry.name())) else {
        let finding = RULE.finding(entry.key.span(), format!("{name} is not a field of the {owner}."));
        return finding.because(Cause::UnknownField { entry, parent });
    };
    let history = if nearest > version { "It arrives in" } else { "The last version that has it is" };
    RULE.finding(entry.key.span(), format!("The {owner} has no {name} in Kubernetes {version}. {history} {nearest}."))
        .because(Cause::FieldOfOtherRelease { entry, parent })
}
