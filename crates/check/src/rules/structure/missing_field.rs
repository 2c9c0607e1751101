use manifix_schema::{Field, Schema, Type};

use crate::fits;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::MissingField,
    severity: Severity::Error,
    explanation: "A field that the server requires is absent or empty.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
enum Fault {
    Absent { path: String },
    Empty { field: String },
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::Absent { path } => format!("{subject} needs {}.", backticked(path)),
            Self::Empty { field } => format!("{} must not be empty.", backticked(field)),
        }
    }
}

/// The finding for a required `field`, unless `parent` has it.
pub(crate) fn check<'a>(schema: &Schema, parent: Node<'a>, field: &Field) -> Option<Finding<'a>> {
    match parent.get(&field.name) {
        Some(value) if !counts_as_absent(schema, value, field) => None,
        _ => Some(finding(parent, &field.name, Vec::new())),
    }
}

/// Whether `value` is `""` or `[]`, in a field where the server cannot tell that from no value.
fn counts_as_absent(schema: &Schema, value: Node, field: &Field) -> bool {
    let ty = &schema[field.ty];
    if field.keeps_empty || matches!(ty, Type::Any) {
        return false;
    }
    value.is_empty() && value.value() != Value::Map && fits(value.value(), ty)
}

/// `parent` needs the field at `path`, for which each of `values` would do.
pub(crate) fn finding<'a>(parent: Node<'a>, path: &str, values: Vec<serde_json::Value>) -> Finding<'a> {
    let finding = match parent.entry(path) {
        Some(entry) => Finding::on_span(RULE.id(), entry.key.span(), Fault::Empty { field: path.to_owned() }),
        None => Finding::new(RULE.id(), parent, Fault::Absent { path: path.to_owned() }),
    };
    finding.with_cause(Cause::MissingField {
        parent,
        path: path.to_owned(),
        values,
    })
}
