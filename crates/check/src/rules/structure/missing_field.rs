use manifix_diagnostic::wording::{backticked, capitalized};
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_schema::{Field, Schema, Type};
use manifix_yaml::{Node, Value};

use crate::wording::subject;
use crate::{Cause, Finding, fits};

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

pub(crate) fn check<'a>(schema: &Schema, parent: Node<'a>, field: &Field) -> Option<Finding<'a>> {
    let ty = &schema[field.ty];
    let says_nothing = |value: Node| {
        let is_blank = value.is_empty() && value.value() != Value::Map && fits(value.value(), ty);
        is_blank && !field.keeps_empty && !matches!(ty, Type::Any)
    };
    parent
        .get(&field.name)
        .is_none_or(says_nothing)
        .then(|| finding(parent, &field.name, Vec::new()))
}

/// `parent` needs the field at `path`, for which each of `values` would do.
pub(crate) fn finding<'a>(parent: Node<'a>, path: &str, values: Vec<serde_json::Value>) -> Finding<'a> {
    let finding = match parent.entry(path) {
        Some(entry) => Finding::on_span(
            RULE.id(),
            entry.key.span(),
            format!("{} must not be empty.", backticked(path)),
        ),
        None => Finding::on_span(
            RULE.id(),
            parent.headline(),
            format!("{} needs {}.", capitalized(&subject(parent)), backticked(path)),
        ),
    };
    finding.with_cause(Cause::MissingField {
        parent,
        path: path.to_owned(),
        values,
    })
}
