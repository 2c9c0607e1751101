use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_schema::{Schema, TypeId};
use manifix_yaml::Entry;

use crate::wording::type_name;
use crate::{Cause, Finding};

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

pub(crate) fn finding<'a>(schema: &Schema, entry: Entry<'a>, parent: TypeId) -> Finding<'a> {
    let (name, owner, version) = (backticked(entry.name()), type_name(schema, parent), schema.version);
    let Some(nearest) = schema
        .object(parent)
        .and_then(|object| object.release_with(entry.name()))
    else {
        let finding = Finding::on_span(
            RULE.id(),
            entry.key.span(),
            format!("{name} is not a field of the {owner}."),
        );
        return finding.with_cause(Cause::UnknownField { entry, parent });
    };
    let history = if nearest > version {
        "It arrives in"
    } else {
        "The last version that has it is"
    };
    Finding::on_span(
        RULE.id(),
        entry.key.span(),
        format!("The {owner} has no {name} in Kubernetes {version}. {history} {nearest}."),
    )
    .with_cause(Cause::FieldOfOtherRelease { entry, parent })
}
