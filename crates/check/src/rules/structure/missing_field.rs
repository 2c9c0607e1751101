use manifix_diagnostic::Severity;
use manifix_schema::{Field, Schema, Type};
use manifix_yaml::{Node, Value};

use crate::wording::{capitalized, code, subject};
use crate::{Cause, Finding, Rule, fits};

pub(crate) static RULE: Rule = Rule {
    code: "missing-field",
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
    parent.get(&field.name).is_none_or(says_nothing).then(|| finding(parent, &field.name, Vec::new()))
}

/// `parent` needs the field at `path`, for which each of `values` would do.
pub(crate) fn finding<'a>(parent: Node<'a>, path: &str, values: Vec<serde_json::Value>) -> Finding<'a> {
    let finding = match parent.entry(path) {
        Some(entry) => RULE.finding(entry.key.span(), format!("{} must not be empty.", code(path))),
        None => RULE.finding(parent.headline(), format!("{} needs {}.", capitalized(&subject(parent)), code(path))),
    };
    finding.because(Cause::MissingField { parent, path: path.to_owned(), values })
}
