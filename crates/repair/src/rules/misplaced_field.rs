use manifix_check::wording::type_name;
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity};
use manifix_schema::{Schema, TypeId};
use manifix_yaml::{Entry, Node};

use super::Lines;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::MisplacedField,
    severity: Severity::Error,
    explanation: "The field exists, but in another part of the object. Where several places would take it, each is \
        offered by name and none is applied unasked.",
    bad: "\
apiVersion: batch/v1
kind: Job
metadata:
  name: backup
spec:
  serviceAccountName: backup
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: backup
        image: busybox:1.37
",
    good: "\
apiVersion: batch/v1
kind: Job
metadata:
  name: backup
spec:
  template:
    spec:
      serviceAccountName: backup
      restartPolicy: Never
      containers:
      - name: backup
        image: busybox:1.37
",
};

/// The diagnostic and its fix's title. `from` is absent for entries of a free-form map.
pub(crate) fn describe(
    schema: &Schema,
    entries: &[Entry],
    from: Option<TypeId>,
    to: TypeId,
    direction: &str,
) -> (Diagnostic, String) {
    let lines = Lines::Keys(entries.iter().map(|entry| entry.name()).collect());
    let (subject, fields) = (lines.subject(), lines.agree("is a field", "are fields"));
    let map = entries[0]
        .key
        .parent()
        .and_then(Node::key)
        .and_then(Node::as_str)
        .unwrap_or_default();
    let owner = schema.object(to).map(|_| type_name(schema, to));
    let message = match (owner, from.map(|from| type_name(schema, from))) {
        (Some(owner), Some(other)) if owner != other => {
            format!("{subject} {fields} of the {owner}, not of the {other}.")
        }
        (Some(owner), None) if !map.is_empty() => {
            format!(
                "{subject} {fields} of the {owner}, not an entry of {}.",
                backticked(map)
            )
        }
        _ => format!(
            "{} in another part of the {}.",
            lines.belong(),
            from.map_or("object", |from| type_name(schema, from))
        ),
    };
    (
        RULE.diagnostic(entries[0].key.span(), message),
        format!("Move {} {direction}", lines.pronoun()),
    )
}
